"""Where a table's header stands, below any title and above any rows that only explain it."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from ..cells import count_words, is_blank
from .base import column_key

HEADER_SEARCH_ROWS = 100
Rows = Sequence[Sequence[Any]]


class Header(NamedTuple):
    matches: int
    """How many of the wanted names it holds."""
    position: int
    first_row: int
    """The position of the first row of data."""

    def notes(self) -> list[str]:
        counts = {"above": self.position, "that only explain": self.first_row - self.position - 1}
        return [f"Rows {where} the header, passed over: {count}." for where, count in counts.items() if count]


def find_header(rows: Rows, wanted: Collection[str]) -> Header | None:
    """The first row that is as wide as the table, or a later one if only a title can stand above that."""
    keys = set(map(column_key, wanted))
    filled = {at: cells for at, row in enumerate(rows) if (cells := _filled(row))}
    names = {
        at: {c for c, cell in row.items() if column_key(str(cell)) in keys} for at, row in filled.items()
    }
    wide = [at for at in filled if max(filled[at]) > 0]
    named = [at for at in filled if names[at] and _could_follow_title(at, filled, names)]
    if not filled:
        return None
    usual = wide[0] if 2 * len(wide) > len(filled) else min(filled)
    at = max(named, key=lambda at: (at in wide, -at), default=usual)
    return Header(len(names[at]), at, at + 1 + _explaining_rows(rows[at], rows[at + 1 : at + 3]))


def _filled(row: Sequence[Any]) -> dict[int, Any]:
    return {column: cell for column, cell in enumerate(row) if not is_blank(cell)}


def _could_follow_title(at: int, filled: dict[int, dict[int, Any]], names: dict[int, set[int]]) -> bool:
    """A cell of data may spell a wanted name too. Then some row above it is as wide as its own."""
    rivals = [above for above in filled if above < at and max(filled[above]) >= max(filled[at])]
    if not rivals:
        return True
    below = [row for other, row in filled.items() if other > at]
    words = {column: sum(count_words(row.get(column)) for row in below) for column in filled[at]}
    heads_the_prose = max(words[column] for column in names[at]) == max(words.values())
    is_all_names = {row: all(map(count_words, filled[row].values())) for row in (*rivals, at)}
    heads_numbers = bool(below) and 0 in words.values()
    stands_out = heads_numbers or at - 1 not in filled or not any(map(is_all_names.get, rivals))
    return len(rivals) <= 5 and is_all_names[at] and heads_the_prose and (stands_out or len(names[at]) > 1)


def _explaining_rows(header: Sequence[Any], below: Rows) -> int:
    """Qualtrics adds the questions and their ids, and SurveyMonkey the kinds of answer."""
    for count, row in reversed(list(enumerate(below, 1))):
        if any(str(cell).startswith('{"ImportId":') for cell in row):
            return count
    row = list(below[0]) if below else []
    respelt = sum(
        a != b and column_key(str(a)) == column_key(str(b)) for a, b in zip(header, row, strict=False)
    )
    return int(respelt > 1 or "Open-Ended Response" in row or ("Response" in row and is_blank(row[0])))
