"""The aspects that a row brings with it."""

import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

from ..core import AbsaError, Span
from ..mentions import fold
from ..readers.records import as_text, is_blank, shorten, whole_number
from ..readers.tables import Table
from .columns import ASPECT_NAMES, END_NAMES, START_NAMES, named_column

Given = str | Span


@dataclass(frozen=True)
class AspectColumns:
    aspect: int
    offsets: tuple[int, int] | None

    @classmethod
    def find(cls, table: Table, name: str | None) -> Self | None:
        aspect = named_column(table, name, "--aspect-column") if name else table.find_column(ASPECT_NAMES)
        if aspect is None:
            return None
        start, end = table.find_column(START_NAMES), table.find_column(END_NAMES)
        return cls(aspect, None if start is None or end is None else (start, end))

    def read(self, values: list[Any], text: str) -> list[Given] | None:
        """The row's terms and spans, or None where its cell is blank."""
        cell = values[self.aspect]
        if isinstance(cell, str) and cell.lstrip().startswith("["):
            with suppress(ValueError, RecursionError):  # Then it is a term with a bracket.
                cell = json.loads(cell)
        if isinstance(cell, list | tuple):
            return [_item(item, text) for item in cell]
        if is_blank(cell):
            return None
        if self.offsets and not isinstance(cell, dict):
            return [_mention(cell, values[self.offsets[0]], values[self.offsets[1]], text)]
        return [_item(cell, text)]


def _item(item: Any, text: str) -> Given:
    if isinstance(item, dict):
        term, start, end = (
            next((item[name] for name in names if item.get(name) is not None), None)
            for names in (("aspect", "term", "text"), START_NAMES, END_NAMES)
        )
        return _mention(term, start, end, text)
    if isinstance(item, list | tuple) and len(item) == 2:
        return _mention(None, item[0], item[1], text)
    if isinstance(item, list | tuple):
        raise AbsaError(f"the aspect {shorten(item)} is not a term or a [start, end] pair")
    return _mention(item, None, None, text)


def _mention(term: Any, start: Any, end: Any, text: str) -> Given:
    term, start, end = as_text(term, "the aspect"), whole_number(start, "start"), whole_number(end, "end")
    if start is None and end is None and term is not None and fold(term):
        return term
    if start is None or end is None:
        raise AbsaError("an aspect needs a term, or both a start and an end")
    if not 0 <= start < end <= len(text) or text[start:end].isspace():
        raise AbsaError(
            f"the span {start} to {end} holds no word of the text, which has {len(text)} characters"
        )
    if term is not None and fold(term) != fold(text[start:end]):
        raise AbsaError(f"the text at {start} to {end} is {shorten(text[start:end])}, not {shorten(term)}")
    return start, end
