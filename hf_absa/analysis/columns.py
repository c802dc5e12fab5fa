"""Which columns hold the reviews and their aspects."""

from ..core import AbsaError
from ..readers.columns import TEXT_NAMES
from ..readers.records import shorten
from ..readers.tables import Table

ASPECT_NAMES = ("aspects", "aspect", "aspect term", "aspect terms")
START_NAMES = ("start", "from", "aspect start")
END_NAMES = ("end", "to", "aspect end")
_LISTED = 40


def named_column(table: Table, name: str, flag: str) -> int:
    if (index := table.find_column(name)) is None:
        raise AbsaError(f"{table.name} has no column {name!r} for {flag}. Its columns are {_listing(table)}.")
    return index


def text_column(table: Table, name: str | None) -> int:
    if name is not None:
        return named_column(table, name, "--text-column")
    if (index := table.find_column(TEXT_NAMES)) is not None:
        return index
    # Even a lone column is not guessed: without a header, its first review would be lost.
    headless = " If it has no header and one review on each line, pass --input-format txt."
    raise AbsaError(
        f"Cannot tell which column of {table.name} holds the reviews. Its columns are {_listing(table)}. "
        f"Name one with --text-column.{headless if table.separator else ''}"
    )


def _listing(table: Table) -> str:
    more = len(table.columns) - _LISTED
    return ", ".join(map(shorten, table.columns[:_LISTED])) + (f" and {more:,} more" if more > 0 else "")
