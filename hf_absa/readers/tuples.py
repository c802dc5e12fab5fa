"""A text, ####, and a list: ASTE's triplets of word positions, or pairs of term and polarity."""

import ast
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..core import AbsaError, Span
from .limits import MAX_TEXT_CHARACTERS
from .records import BadRow, Mention, Record, as_text, attempt, shorten, word_offsets
from .text import read_lines

DIVIDER = "####"


def read_tuples(path: Path, encoding: str | None) -> Iterator[Record | BadRow]:
    for number, line in read_lines(path, encoding):
        if line.strip():
            yield attempt(number, _record, line.strip())


def _record(line: int, content: str) -> Record:
    if len(content) > MAX_TEXT_CHARACTERS:
        raise AbsaError(f"the line is longer than {MAX_TEXT_CHARACTERS:,} characters")
    text, divider, listing = content.rpartition(DIVIDER)
    if not divider:
        raise AbsaError(f"expected a text, {DIVIDER} and a list, found {shorten(content)}")
    words = word_offsets(text)
    mentions = [_mention(item, words) for item in literal_list(listing)]
    explicit = tuple(mention for mention in mentions if mention.term != "NULL")
    return Record(line, text, explicit, merge_repeats=True, implicit=len(mentions) - len(explicit))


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
        case [[int(first), *rest], [*_], label] if all(type(position) is int for position in rest):
            last = rest[-1] if rest else first
            if not 0 <= first <= last < len(words):
                raise AbsaError(f"the words {first} to {last} are not among the text's {len(words)}")
            return Mention(None, words[first][0], words[last][1], as_text(label, "the label"))
    raise AbsaError(f"expected [term, polarity] or ([words], [words], polarity), found {shorten(item)}")
