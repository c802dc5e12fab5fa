"""A table from any source, and how its header is found."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import pyarrow as pa

from ...core import AbsaError
from ..records import is_blank

HEADER_SEARCH_ROWS = 100


class Row(NamedTuple):
    line: int
    """The line on which it starts, or its row number from 1 where there are no lines."""
    values: list[Any]


@dataclass(frozen=True)
class Table:
    name: str
    format: str
    """csv, tsv, xlsx, jsonl, json, parquet, pandas or dataset."""
    columns: list[str]
    read_rows: Callable[[], Iterator[Row]] = field(repr=False)
    """The rows as stored, which may be shorter or longer than the header."""
    separator: str | None = None
    schema: pa.Schema | None = None

    def find_column(self, names: Iterable[str]) -> int | None:
        """The column with the earliest of `names`, in any letter case and spacing."""
        keys = [column_key(column) for column in self.columns]
        for name in [names] if isinstance(names, str) else names:
            if name in self.columns:
                return self.columns.index(name)
            if column_key(name) in keys:
                return keys.index(column_key(name))
        return None

    def rows(self) -> Iterator[Row]:
        """Every row below the header, blank ones too, each with one value per column."""
        for row in self.read_rows():
            try:
                yield Row(row.line, self.fit(row.values))
            except AbsaError as error:
                raise AbsaError(f"{self.name}, line {row.line}: {error}.") from None

    def fit(self, values: list[Any]) -> list[Any]:
        """Pad a short row. Refuse a long one, unless the rest of it is blank."""
        width = len(self.columns)
        if len(values) == width:
            return values
        if not all(map(is_blank, values[width:])):
            advice = f". Put quotes around a cell that holds {self.separator!r}" if self.separator else ""
            raise AbsaError(f"the row has {len(values)} cells, but the header has {width}{advice}")
        filler = "" if self.format in ("csv", "tsv") else None
        return values[:width] + [filler] * (width - len(values))


@lru_cache(maxsize=1024)
def column_key(name: str) -> str:
    """Equal for "Aspect Term", "aspect_term" and "aspectTerm"."""
    return re.sub(r"[\s_\-\ufeff]+", "", name).casefold()


class Header(NamedTuple):
    matches: int
    """How many of the wanted names it holds."""
    width: int
    """How many of its cells are filled."""
    position: int


def find_header(rows: Sequence[Sequence[Any]], wanted: Collection[str]) -> Header | None:
    """The header among a table's first rows. What stands above it is a title."""
    keys = {column_key(name) for name in wanted}
    candidates = []
    for position, row in enumerate(rows):
        cells = [cell for cell in row if not is_blank(cell)]
        names = {column_key(cell) for cell in cells if isinstance(cell, str) and len(cell) < 200}
        if cells:
            candidates.append(Header(len(names & keys), len(cells), position))
    if not candidates:
        return None
    named = [row for row in candidates if row.matches and _could_follow_title(row, candidates)]
    if named:
        return max(named, key=lambda row: (row.matches, row.width > 1, -row.position))
    wide = [row for row in candidates if row.width > 1]
    return wide[0] if 2 * len(wide) > len(candidates) else candidates[0]


def _could_follow_title(header: Header, candidates: list[Header]) -> bool:
    """A cell of data may spell a wanted name too; then the rows above it are as wide as its own."""
    above = [row for row in candidates if row.position < header.position]
    as_wide = sum(row.width >= header.width for row in above)
    if header.matches > 1 or not as_wide:
        return True
    set_apart = above[-1].position < header.position - 1 or above[0].width == 1
    return as_wide <= 3 and set_apart
