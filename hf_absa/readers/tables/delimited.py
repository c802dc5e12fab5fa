"""CSV and TSV, as spreadsheets save them and people type them."""

import csv
import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ...core import AbsaError
from ..limits import MAX_TEXT_CHARACTERS
from ..text import read_lines
from .base import HEADER_SEARCH_ROWS, Header, Row, Table, find_header

_SEPARATORS = (",", ";", "\t", "|")
_SPELT_OUT = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|"}
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_ONE_COLUMN = "\0"

Line = tuple[int, str]


def open_delimited(path: Path, wanted: Collection[str], encoding: str | None, separator: str | None) -> Table:
    # The limit is shared by the whole process, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TEXT_CHARACTERS))
    head = list(islice(read_lines(path, encoding), HEADER_SEARCH_ROWS))
    if head and (hint := _EXCEL_HINT.fullmatch(head[0][1])):
        separator, head = separator or hint[1], head[1:]
    if separator is not None:
        separator = _SPELT_OUT.get(separator.lower(), separator)
        if len(separator) != 1 or separator in '"\r\n':
            raise AbsaError(f"The separator must be one character, such as ';' or tab, not {separator!r}.")

    usual = "\t" if path.suffix.lower() in (".tsv", ".tab") else ","
    readings = []
    for candidate in [separator] if separator else dict.fromkeys((usual, *_SEPARATORS)):
        rows = list(_split(head, candidate, path, forgiving=True))
        if header := find_header([row.values for row in rows], wanted):
            readings.append((_merit(header, rows), candidate, rows[header.position]))
    if not readings:
        raise AbsaError(f"{path} is empty, or has no header in its first {HEADER_SEARCH_ROWS} lines.")
    _, chosen, (header_line, columns) = max(readings, key=lambda reading: reading[0])

    # With one column nothing is separated, so a comma in a review is only a comma.
    delimiter = chosen if len(columns) > 1 else _ONE_COLUMN
    spaced = len(columns) > 1 and all(name.startswith(" ") for name in columns[1:])

    def split_from_header() -> Iterator[Row]:
        return _split(
            islice(read_lines(path, encoding), header_line - 1, None), delimiter, path, spaced=spaced
        )

    return Table(
        name=str(path),
        format="tsv" if chosen == "\t" else "csv",
        columns=next(split_from_header()).values,
        read_rows=lambda: islice(split_from_header(), 1, None),
        separator=chosen,
    )


def _merit(header: Header, rows: list[Row]) -> tuple[int, bool, float, int]:
    """The right separator shows the wanted names, and gives the rows below as many cells as the header."""
    width = len(rows[header.position].values)
    widths = [len(row.values) for row in rows[header.position :] if row.values]
    regularity = widths.count(width) / len(widths)
    # Below a first line of one cell, uneven rows are reviews with commas and not a table under a title.
    believable = header.matches > 0 or regularity > (0.9 if header.position else 0.5)
    return header.matches, width > 1 and believable, regularity, width


def _split(
    lines: Iterable[Line], delimiter: str, path: Path, *, spaced: bool = False, forgiving: bool = False
) -> Iterator[Row]:
    """Split by the rules of CSV. A line such as `"Great" food`, which breaks them, is taken literally."""
    source = iter(lines)
    put_back: deque[Line] = deque()
    taken: list[Line] = []

    def feed() -> str | None:
        line = put_back.popleft() if put_back else next(source, None)
        if line is None:
            return None
        taken.append(line)
        return line[1]

    while True:
        with suppress(csv.Error):
            for cells in csv.reader(
                iter(feed, None), delimiter=delimiter, skipinitialspace=spaced, strict=True
            ):
                yield Row(taken[0][0], cells)
                taken.clear()
            return
        number, line = taken[0]
        if len(line) > MAX_TEXT_CHARACTERS:
            raise AbsaError(
                f"{path}, line {number}: a cell is longer than {MAX_TEXT_CHARACTERS:,} characters."
            )
        cells = line.rstrip("\r\n").split(delimiter)
        quotes_are_optional = delimiter in ("\t", _ONE_COLUMN)
        if not (forgiving or quotes_are_optional) and any(cell.count('"') % 2 for cell in cells):
            raise AbsaError(
                f"{path}, line {number}: a quoted cell is not closed where it ends. "
                'Inside such a cell, write each " as "".'
            )
        yield Row(number, [_unquote(cell) for cell in cells])
        put_back.extendleft(reversed(taken[1:]))
        taken.clear()


def _unquote(cell: str) -> str:
    quoted = re.fullmatch(r'"((?:[^"]|"")*+)" *', cell)
    return quoted[1].replace('""', '"') if quoted else cell
