"""The columns that a report can be split by."""

import calendar
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from ..core import AbsaError
from ..readers.records import is_blank

MAX_SPLITS = 6
MAX_VALUES = 1000
MAX_FOUND_VALUES = 60
"""For a column that nobody asked for."""
MAX_VALUE_CHARACTERS = 100
BLANK = "(blank)"

_ISO_DATE = re.compile(r"(\d{4}-\d\d)-\d\d(?:[T ]\d\d:.*)?")
_MONTHS = {
    name.lower(): n for names in (calendar.month_name, calendar.month_abbr) for n, name in enumerate(names)
}


@dataclass(frozen=True)
class Split:
    name: str
    column: int
    values: dict[str, int]
    """Each value with its place in reading order."""

    def index(self, row: Sequence[Any]) -> int:
        if (index := self.values.get(_value(row[self.column]))) is None:
            raise AbsaError(
                f"The column {self.name!r} changed while it was being read. Run the command again."
            )
        return index


class SplitFinder:
    """Watches every row. Without `chosen` columns it picks those with few, repeated values."""

    def __init__(
        self, columns: Sequence[str], *, chosen: Sequence[int] = (), skip: Collection[int] = ()
    ) -> None:
        if len(set(chosen)) > MAX_SPLITS:
            raise AbsaError(f"--split-by takes at most {MAX_SPLITS} columns, not {len(set(chosen))}.")
        self._columns, self._chosen, self._rows = columns, bool(chosen), 0
        candidates = chosen or [index for index in range(len(columns)) if index not in skip]
        self._seen: dict[int, set[str]] = {index: set() for index in candidates}

    def observe(self, row: Sequence[Any]) -> None:
        self._rows += 1
        limit = MAX_VALUES if self._chosen else MAX_FOUND_VALUES
        for index, seen in list(self._seen.items()):
            seen.add(value := _value(row[index]))
            if len(seen) > limit or len(value) > MAX_VALUE_CHARACTERS:
                if self._chosen:
                    raise AbsaError(
                        f"Cannot split by {self._columns[index]!r}: a report takes up to {MAX_VALUES:,} "
                        f"different values, of up to {MAX_VALUE_CHARACTERS} characters each."
                    )
                del self._seen[index]

    def splits(self) -> list[Split]:
        # A column whose values hardly repeat holds ids or people's names.
        useful = [
            i for i, seen in self._seen.items() if self._chosen or 2 <= len(seen) <= max(2, self._rows / 2)
        ]
        return [
            Split(
                self._columns[index].strip()[:MAX_VALUE_CHARACTERS] or f"column {index + 1}",
                index,
                {value: place for place, value in enumerate(sorted(self._seen[index], key=_reading_order))},
            )
            for index in useful[:MAX_SPLITS]
        ]


def _value(cell: Any) -> str:
    """A date stands for its month."""
    if is_blank(cell):
        return BLANK
    text = str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()
    return day[1] if (day := _ISO_DATE.fullmatch(text)) else text


def _reading_order(value: str) -> tuple[Any, ...]:
    """January before April, and 9 before 10."""
    parts = re.split(r"([0-9]+)", value.casefold())
    natural = [int(part) if position % 2 else part for position, part in enumerate(parts)]
    return value == BLANK, _MONTHS.get(value.lower(), 0), natural, value
