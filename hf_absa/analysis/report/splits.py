"""The columns that a report can be split by."""

import calendar
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from ...core import AbsaError
from ...io.cells import as_text, cell_text
from ...io.dates import needs_order, read_date

MAX_SPLITS = 6
MAX_VALUES = 1000
MAX_FOUND_VALUES = 60
"""For a column that nobody asked for."""
MAX_VALUE_CHARACTERS = 100
BLANK = "(blank)"

_LONGEST_GAP_MONTHS = 24
_MONTH = re.compile(r"(\d{4})-(0\d|1[012])")
_MONTH_NAMES = {name.lower(): n % 13 for n, name in enumerate([*calendar.month_name, *calendar.month_abbr])}


@dataclass(frozen=True)
class Split:
    name: str
    column: int
    order: str
    values: dict[str, int]
    """Each value with its place in reading order."""

    def index(self, row: Sequence[Any]) -> int:
        if (index := self.values.get(_value(_text(row[self.column]), self.order) or "")) is None:
            raise AbsaError(f"The column {self.name!r} changed while it was being read. Run the job again.")
        return index


class SplitFinder:
    """Watches every row. Without `chosen` columns it picks those with few, repeated values, or with dates."""

    def __init__(
        self,
        columns: Sequence[str],
        *,
        chosen: Sequence[int] = (),
        skip: Collection[int] = (),
        order: str = "",
    ) -> None:
        """`order` is day-first or month-first. Without it, each column's own dates decide."""
        if len(set(chosen)) > MAX_SPLITS:
            raise AbsaError(f"--split-by takes at most {MAX_SPLITS} columns, not {len(set(chosen))}.")
        self._columns, self._chosen, self._order, self._rows = columns, bool(chosen), order, 0
        orders = [order] if order else ["month-first", "day-first"]
        candidates = chosen or [index for index in range(len(columns)) if index not in skip]
        # For each column, its values under each order that has fitted all of its dates so far.
        self._seen = {index: {order: set[str]() for order in orders} for index in candidates}
        self._unclear: dict[int, str] = {}
        self.notes: list[str] = []

    def observe(self, row: Sequence[Any]) -> None:
        self._rows += 1
        for index, readings in list(self._seen.items()):
            text, name = _text(row[index]), self._columns[index]
            values = {order: value for order in readings if (value := _value(text, order))}
            self._seen[index] = readings = {order: readings[order] for order in values}
            for order, value in values.items():
                readings[order].add(value)
            if len(set(values.values())) > 1:
                self._unclear.setdefault(index, text)
            if not values:
                fault = f"its date {text!r} is not {self._order or 'in the order of those above it'}"
            elif len(text) > MAX_VALUE_CHARACTERS or min(map(len, readings.values())) > self._most_values:
                fault = (
                    f"a report takes {MAX_VALUES:,} different values, of {MAX_VALUE_CHARACTERS} characters"
                )
            else:
                continue
            if self._chosen:
                raise AbsaError(f"Cannot split by {name!r}: {fault}.")
            self.notes += [] if values else [f"The report is not split by {name!r}: {fault}."]
            del self._seen[index]

    @property
    def _most_values(self) -> int:
        return MAX_VALUES if self._chosen else MAX_FOUND_VALUES

    def splits(self) -> list[Split]:
        found: list[Split] = []
        for index, readings in self._seen.items():
            name, example = self._columns[index].strip()[:MAX_VALUE_CHARACTERS], self._unclear.get(index, "")
            # Those who write dates with full stops put the day first.
            order = "day-first" if "." in example[:3] and "day-first" in readings else next(iter(readings))
            seen = readings[order]
            # A column whose values hardly repeat holds ids or people's names.
            is_useful = len(seen) <= max(2, self._rows / 2) or all(map(_MONTH.fullmatch, seen - {BLANK}))
            if len(found) < MAX_SPLITS and (self._chosen or (len(seen) > 1 and is_useful)):
                values = sorted(seen | _gaps(seen), key=_reading_order)
                found.append(
                    Split(name or f"column {index + 1}", index, order, {v: n for n, v in enumerate(values)})
                )
                if example and len(readings) > 1:
                    self.notes.append(
                        f"The dates in {name!r}, such as {example}, fit either order and were read {order}. "
                        "Choose with --day-first or --month-first."
                    )
        return found


def _text(cell: Any) -> str:
    return as_text(cell if isinstance(cell, float) else cell_text(cell), "the value") or BLANK


def _value(text: str, order: str) -> str | None:
    """A date stands for its month. None for one that cannot be read in this order."""
    if day := read_date(text, order == "day-first"):
        return f"{day.year:04}-{day.month:02}"
    return None if needs_order(text) and read_date(text, order != "day-first") else text


def _gaps(values: set[str]) -> set[str]:
    """The months without a review between those with one."""
    months = sorted(12 * int(m[1]) + int(m[2]) - 1 for m in map(_MONTH.fullmatch, values) if m)
    gaps = (
        range(before, after) for before, after in pairwise(months) if after - before <= _LONGEST_GAP_MONTHS
    )
    return {f"{month // 12:04}-{month % 12 + 1:02}" for gap in gaps for month in gap}


def _reading_order(value: str) -> tuple[Any, ...]:
    """January before April, and 9 before 10."""
    parts = re.split(r"([0-9]+)", value.casefold())
    natural = [int(part) if position % 2 else part for position, part in enumerate(parts)]
    return value == BLANK, _MONTH_NAMES.get(value.lower(), 0), natural, value
