"""Bounded groups of inputs and of passes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from ..models.base import Pass
from ..models.base.inputs import Request

_WINDOW_TEXTS = 2048
_WINDOW_CHARACTERS = 1_000_000
_TOKENS_PER_PASS = 48
# Past this, padding costs more than another call of the model does.
_PADDING_PER_PASS = 1

Item = TypeVar("Item")
Result = TypeVar("Result")


def windows(requests: Iterable[Request]) -> Iterator[list[Request]]:
    """Runs of inputs that are sorted by length together. They bound the memory that a stream takes."""
    window: list[Request] = []
    characters = 0
    for request in requests:
        window.append(request)
        characters += len(request.example.text)
        if len(window) == _WINDOW_TEXTS or characters >= _WINDOW_CHARACTERS:
            yield window
            window, characters = [], 0
    if window:
        yield window


def batches(passes: Sequence[Pass], batch_size: int) -> Iterator[list[int]]:
    """The indices of passes of like length, within a budget of tokens and one of padding."""
    lengths = list(map(len, passes))
    batch: list[int] = []
    tokens = 0
    for index in sorted(range(len(passes)), key=lengths.__getitem__):
        too_long = (len(batch) + 1) * lengths[index] > batch_size * _TOKENS_PER_PASS
        too_padded = len(batch) * lengths[index] - tokens > batch_size * _PADDING_PER_PASS
        if batch and (len(batch) == batch_size or too_long or too_padded):
            yield batch
            batch, tokens = [], 0
        batch.append(index)
        tokens += lengths[index]
    if batch:
        yield batch


def one_ahead(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`, but another thread works on the next item while the caller uses this one."""
    with ThreadPoolExecutor(1) as thread:
        pending = None
        for item in items:
            previous, pending = pending, thread.submit(function, item)
            if previous is not None:
                yield previous.result()
        if pending is not None:
            yield pending.result()
