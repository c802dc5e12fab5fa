"""Check what a caller passed, and turn terms into spans."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any, NamedTuple

from ...core import AbsaError, Aspect, Example, Span, check_span, located
from ...text.mentions import find_mentions
from ...text.parsers.trees import parse_from_brackets


class Request(NamedTuple):
    example: Example
    answers: list[int | str] | None
    """For each result, its aspect's place in the example or a term that is absent. None asks to extract."""


def read_input(item: Any, index: int, aspects: Any = None) -> Request:
    """A string, an `Example`, or a mapping with `text` and perhaps `aspects` and a bracketed `tree`."""
    with located(f"Input {index}"):
        return _read(item, aspects)


def _read(item: Any, aspects: Any) -> Request:
    text, tree, parse = item, None, None
    if isinstance(item, Example):
        text, parse, aspects = item.text, item.parse, [aspect.span for aspect in item.aspects]
    elif isinstance(item, Mapping):
        if "text" not in item:
            raise AbsaError(f"expected the key 'text', received {list(item)}.")
        text, tree = item["text"], item.get("tree")
        aspects = aspects if item.get("aspects") is None else item["aspects"]
    if not isinstance(text, str):
        raise AbsaError(f"expected the text to be a string, received {type(text).__name__} {text!r:.40}.")
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError as error:
            raise AbsaError(f"the text has half of a surrogate pair at {error.start}.") from None
    parse = parse_from_brackets(tree, text) if tree else parse
    if aspects is None:
        return Request(Example(text, parse=parse), None)
    if isinstance(aspects, str | Mapping) or not isinstance(aspects, Iterable) or _is_span(aspects):
        aspects = [aspects]
    spans: dict[Span, int] = {}
    answers: list[int | str] = []
    for aspect in aspects:
        if isinstance(aspect, str) and not aspect.strip():
            raise AbsaError(f"the aspect {aspect!r} is blank.")
        found = find_mentions(text, aspect) if isinstance(aspect, str) else [_checked_span(aspect, text)]
        answers += [spans.setdefault(span, len(spans)) for span in found] or [aspect]
    return Request(Example(text, tuple(Aspect(*span) for span in spans), parse), answers)


def _is_span(value: Any) -> bool:
    return (
        hasattr(value, "__len__")
        and len(value) == 2
        and all(isinstance(number, int | Integral) and not isinstance(number, bool) for number in value)
    )


def _checked_span(aspect: Any, text: str) -> Span:
    pair: Any = (aspect.get("start"), aspect.get("end")) if isinstance(aspect, Mapping) else aspect
    if not _is_span(pair):
        raise AbsaError(f"expected an aspect to be a string or a (start, end) pair, received {aspect!r:.60}.")
    return check_span(text, int(pair[0]), int(pair[1]))
