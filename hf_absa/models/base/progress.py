"""Keep transformers' bars for reading and writing weights out of our own progress."""

from collections.abc import Iterator
from contextlib import contextmanager

from transformers.utils.logging import set_tqdm_hook


@contextmanager
def without_weight_bars() -> Iterator[None]:
    """Downloads keep their bars, which are huggingface_hub's."""
    usual = set_tqdm_hook(lambda factory, args, kwargs: factory(*args, **kwargs | {"disable": True}))
    try:
        yield
    finally:
        set_tqdm_hook(usual)
