"""Check an aspect against its text, and find it there if it has no offsets."""

from ..core import AbsaError, Span
from ..mentions import find_mentions, fold
from .records import Mention, shorten


def locate(text: str, mention: Mention) -> list[Span]:
    """One span, or every mention of a term that comes with neither offsets nor an ordinal."""
    term, start, end = mention.term, mention.start, mention.end
    if start is not None and end is None and term:
        end = start + len(term)
    if start is not None and end is not None:
        return [_checked(text, term, start, end)]
    if start is not None or end is not None:
        raise AbsaError("the aspect has only one of its two offsets")
    if not term:
        raise AbsaError("the aspect has neither a term nor offsets")
    if mention.ordinal is not None:
        return [_occurrence(text, term, mention.ordinal)]
    if spans := find_mentions(text, term):
        return spans
    how = " as a whole word. Give its offsets" if fold(term) in fold(text) else ""
    raise AbsaError(f"the term {shorten(term)} is not in the text {shorten(text)}{how}")


def _checked(text: str, term: str | None, start: int, end: int) -> Span:
    if start >= end:
        raise AbsaError(f"the span {start} to {end} is {'empty' if start == end else 'reversed'}")
    if start < 0 or end > len(text):
        raise AbsaError(f"the span {start} to {end} runs outside its text of {len(text)} characters")
    found = text[start:end]
    if found.isspace():
        raise AbsaError(f"the span {start} to {end} is all whitespace")
    if term and found != term and fold(found) != fold(term):
        spans = find_mentions(text, term)
        nearest = min(spans, key=lambda span: abs(span[0] - start), default=None)
        hint = f"It stands at {nearest[0]} to {nearest[1]}" if nearest else "It is nowhere in the text"
        raise AbsaError(
            f"the term {shorten(term)} is not at {start} to {end}, where {shorten(found)} is. {hint}"
        )
    return start, end


def _occurrence(text: str, term: str, ordinal: int) -> Span:
    """SetFit counts every occurrence of the characters, also those inside other words."""
    start = -1
    for seen in range(max(ordinal, 0) + 1):
        start = text.find(term, start + 1)
        if start < 0 or ordinal < 0:
            raise AbsaError(
                f"the ordinal of {shorten(term)} is {ordinal}, from 0, but the text has it {seen} times"
            )
    return start, start + len(term)
