"""Where a table's header stands, below any title and above any rows that only explain it."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from ..cells import count_words, is_blank
from .base import column_key

HEADER_SEARCH_ROWS = 100
Rows = Sequence[Sequence[Any]]
Filled = dict[int, dict[int, Any]]
"""The cells that are not blank, by row and by column."""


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
    cells = ({column: cell for column, cell in enumerate(row) if not is_blank(cell)} for row in rows)
    if not (filled := {at: row for at, row in enumerate(cells) if row}):
        return None
    keys, wide = set(map(column_key, wanted)), [at for at in filled if max(filled[at]) > 0]
    names = {at: {c for c in filled[at] if column_key(str(rows[at][c])) in keys} for at in filled}
    named = [at for at in filled if names[at] and _could_follow_title(at, filled, names[at])]
    usual = min(filled)
    if 2 * len(wide) > len(filled):
        usual = next((at for at in wide[:6] if _is_all_names(filled[at])), wide[0])
    at = max(named, key=lambda at: (at in wide, -at), default=usual)
    matches = len(names[at])
    # A title such as "Reviews" is no header, if a table stands apart below it. Prose has ", " for ",".
    if at < usual and _stands_apart(usual, filled) and not str(rows[usual][1]).startswith(" "):
        at = usual
    return Header(matches, at, at + 1 + _explaining_rows(rows[at], rows[at + 1 : at + 3]))


def _could_follow_title(at: int, filled: Filled, names: set[int]) -> bool:
    """A cell of data may spell a wanted name too. Then some row above it is as wide as its own."""
    rivals = [row for above, row in filled.items() if above < at and max(row) >= max(filled[at])]
    words = _words_below(at, filled)
    heads_the_prose = max(map(words.__getitem__, names)) == max(words.values()) > 0
    signs = heads_the_prose + _stands_apart(at, filled) + (not any(map(_is_all_names, rivals)))
    return not rivals or (len(rivals) <= 5 and signs + (heads_the_prose and len(names) > 1) > 1)


def _stands_apart(at: int, filled: Filled) -> bool:
    """Whether a row of names follows a blank one, or heads a column of numbers."""
    heads_numbers = at < max(filled) and 0 in _words_below(at, filled).values()
    return _is_all_names(filled[at]) and (heads_numbers or at - 1 not in filled)


def _is_all_names(row: dict[int, Any]) -> bool:
    return all(map(count_words, row.values()))


def _words_below(at: int, filled: Filled) -> dict[int, int]:
    return {c: sum(count_words(row.get(c)) for n, row in filled.items() if n > at) for c in filled[at]}


def _explaining_rows(header: Sequence[Any], below: Rows) -> int:
    """Qualtrics adds the questions and their ids, and SurveyMonkey the kinds of answer."""
    for count, row in reversed(list(enumerate(below, 1))):
        if any(str(cell).startswith('{"ImportId":') for cell in row):
            return count
    row = list(below[0]) if below else []
    pairs = zip(map(str, header), map(str, row), strict=False)
    respelt = sum(name != cell and column_key(name) == column_key(cell) for name, cell in pairs)
    return int(respelt > 1 or "Open-Ended Response" in row or ("Response" in row and is_blank(row[0])))
