"""What a reader finds in a file, before it is checked against the text."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..core import AbsaError, Parse, Span


@dataclass(frozen=True, slots=True)
class Mention:
    """An aspect as the source gives it: by its term, its offsets or both."""

    term: str | None = None
    start: int | None = None
    end: int | None = None
    label: str | None = None
    ordinal: int | None = None
    """Which occurrence of the term it is, from 0."""
    group: str | None = None
    line: int | None = None
    """Where it stands, if not on its record's first line."""


@dataclass(frozen=True, slots=True)
class Record:
    line: int
    text: str
    mentions: tuple[Mention, ...] = ()
    parse: Parse | None = None
    partial: bool = False
    """Other records may hold more aspects of the same text."""
    merge_repeats: bool = False
    """The format repeats one aspect's span, for each of its categories, opinions or annotators."""
    implicit: int = 0
    """How many opinions name no words of the text."""


@dataclass(frozen=True, slots=True)
class BadRow:
    line: int
    cause: str


def attempt(line: int, read: Callable[..., Record], *arguments: Any) -> Record | BadRow:
    """Call `read(line, *arguments)`. A mistake becomes a value, so that the reader can go on."""
    try:
        return read(line, *arguments)
    except AbsaError as error:
        return BadRow(line, str(error).removesuffix("."))


def shorten(value: object) -> str:
    """A value as it is quoted in a message."""
    return repr(value[:77] + "...") if isinstance(value, str) and len(value) > 80 else repr(value)[:200]


def whole_number(value: Any, name: str) -> int | None:
    """An offset, however a file stores it: 7, 7.0 or " 7". None if it is blank."""
    if is_blank(value):
        return None
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        number = float("nan")
    if isinstance(value, bool) or not number.is_integer():
        raise AbsaError(f"{name} is {shorten(value)}, not a whole number")
    return int(number)


def as_text(value: Any, name: str) -> str | None:
    """A term or a label. Spreadsheets store some as numbers. None if it is blank."""
    if is_blank(value):
        return None
    if isinstance(value, list | tuple | dict | bytes):
        raise AbsaError(f"{name} is {shorten(value)}, not one piece of text")
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()


def is_blank(value: Any) -> bool:
    if isinstance(value, str):
        return not value.strip()
    return value is None or (isinstance(value, float) and value != value)


def join_words(words: list[str]) -> tuple[str, list[Span]]:
    """The text of a tokenised sentence, and each word's offsets in it."""
    offsets, start = [], 0
    for word in words:
        offsets.append((start, start + len(word)))
        start += len(word) + 1
    return " ".join(words), offsets


def word_offsets(text: str) -> list[Span]:
    """The offsets of the words of a text that is already tokenised."""
    return [match.span() for match in re.finditer(r"[^ \t]+", text)]
