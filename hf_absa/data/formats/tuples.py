"""A text, ####, and then ASTE's triplets of word positions, pairs of term and polarity, or tagged words."""

import ast
import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...core import AbsaError, Span
from ...core.limits import MAX_TEXT_CHARACTERS
from ...io.cells import as_text, shorten
from ...io.text import read_lines
from ...text.locate import Mention
from .records import Found, Record, attempt, join_words

DIVIDER = "####"
LINE = re.compile(r"(?>.*####)\s*(\[.*\]|.*=(O|[TBIES]-\w+))")
_TAG = re.compile(r"(.*)=(?:O|([TBIES])-(\w+))")


def read_tuples(path: Path, encoding: str | None) -> Iterator[Found]:
    for number, line in read_lines(path, encoding):
        if line.strip():
            yield attempt(number, _record, line.strip())


def _record(line: int, content: str) -> Record:
    if len(content) > MAX_TEXT_CHARACTERS:
        raise AbsaError(f"the line is longer than {MAX_TEXT_CHARACTERS:,} characters")
    text, divider, listing = content.rpartition(DIVIDER)
    if not divider:
        raise AbsaError(f"expected a text, {DIVIDER} and a list, found {shorten(content)}")
    if not listing.endswith("]") and "=" in listing:
        return _tagged_record(line, text, listing.split())
    words = [match.span() for match in re.finditer(r"[^ \t]+", text)]
    mentions = [_mention(item, words) for item in literal_list(listing)]
    explicit = tuple(mention for mention in mentions if mention.term != "NULL")
    return Record(line, text, explicit, merge_repeats=True, implicit=len(mentions) - len(explicit))


def _tagged_record(line: int, text: str, items: list[str]) -> Record:
    """Words such as `rice=T-NEG`. If an aspect's words are not in the text as written, they are the text."""
    tags = [tag.groups() for item in items if (tag := _TAG.fullmatch(item))]
    if len(tags) != len(items):
        raise AbsaError(f"expected each word with a tag, as in rice=T-NEG, found {shorten(' '.join(items))}")
    spans: list[Span] = []
    position = 0
    for word, place, _ in tags:
        # The tagged copy respells some words, such as PUNCT for a comma.
        found = re.compile(rf"\W*?({re.escape(word)})", re.IGNORECASE).match(text, position)
        if found is None and (place or word != "PUNCT"):
            text, spans = join_words([word for word, _, _ in tags])
            break
        spans.append(found.span(1) if found else (position, position))
        position = spans[-1][1]
    mentions: list[Mention] = []
    for (start, end), (_, place, label), (_, _, before) in zip(
        spans, tags, [[None] * 3, *tags], strict=False
    ):
        if place:
            goes_on = place in "TIE" and label == before
            mentions.append(Mention(None, mentions.pop().start if goes_on else start, end, label))
    return Record(line, text, tuple(mentions))


def literal_list(listing: str) -> list[Any]:
    """A list as Python prints it."""
    try:
        with warnings.catch_warnings(action="ignore"):  # A backslash in a term draws one.
            items = ast.literal_eval(listing.strip())
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        items = None
    if not isinstance(items, list):
        raise AbsaError(f"{shorten(listing)} is not a list")
    return items


def _mention(item: Any, words: list[Span]) -> Mention:
    match item:
        case [str(term), label] | [str(term), str(), label]:
            return Mention(as_text(term, "the term"), label=as_text(label, "the label"))
        case [[_, *_] as aspect, [*opinion], label] if all(type(place) is int for place in aspect):
            is_named = opinion and all(type(place) is int and 0 <= place < len(words) for place in opinion)
            given = _characters(sorted(opinion), words) if is_named else None
            return Mention(None, *_characters(aspect, words), as_text(label, "the label"), opinion=given)
    raise AbsaError(f"expected [term, polarity] or ([words], [words], polarity), found {shorten(item)}")


def _characters(places: list[int], words: list[Span]) -> Span:
    if not 0 <= places[0] <= places[-1] < len(words):
        raise AbsaError(f"the words {places[0]} to {places[-1]} are not among the text's {len(words)}")
    return words[places[0]][0], words[places[-1]][1]
