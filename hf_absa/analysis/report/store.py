"""Every mention, in a temporary database on disk, so that memory does not grow with the reviews."""

import math
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ...core import AbsaError


@contextmanager
def disk_errors() -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise AbsaError(f"Cannot build the report in the temporary folder: {error}.") from None


class MentionStore:
    def __init__(self, splits: int) -> None:
        self._splits = [f"split{index}" for index in range(splits)]
        self._columns = "".join(f", {name}" for name in self._splits)
        self._db = sqlite3.connect("")  # SQLite deletes a database without a name, even after a crash.
        self._db.executescript(f"""
            PRAGMA journal_mode = OFF;
            CREATE TABLE mentions (name INTEGER, label, review{self._columns});
            CREATE TABLE quotes (pieces);
            CREATE TABLE names (name INTEGER PRIMARY KEY, aspect, weight);
        """)

    def add(self, name: int, label: int, review: int, values: Sequence[int], pieces: str) -> None:
        row = (name, label, review, *values)
        self._db.execute(f"INSERT INTO mentions VALUES ({', '.join('?' * len(row))})", row)
        self._db.execute("INSERT INTO quotes VALUES (?)", (pieces,))

    def assign(self, names: Iterable[tuple[int, int, int]]) -> None:
        """Give each name's aspect, and that aspect's number of mentions. Other names are left out."""
        self._db.execute("DELETE FROM names")
        rows = ((name, aspect, math.sqrt(mentions)) for name, aspect, mentions in names)
        self._db.executemany("INSERT INTO names VALUES (?, ?, ?)", rows)

    def split_counts(self, split: int) -> Iterator[tuple[int, int, int, int]]:
        """Aspect, value, label and count, in that order."""
        keys = f"aspect, {self._splits[split]}, label"
        return self._db.execute(
            f"SELECT {keys}, count(*) FROM mentions JOIN names USING (name) GROUP BY {keys} ORDER BY {keys}"
        )

    def quotes(self) -> Iterator[tuple[Any, ...]]:
        """Aspect, label, review, each split's value and the pieces, in the order in which to keep them.

        An aspect's share grows with the root of its mentions. Within it the labels take turns, and so do
        the values of each split, so that a rare complaint or a small product still gets a quote.
        """
        shuffled = "ORDER BY (mentions.rowid * 2654435761) % 4294967296"
        turns = [f"row_number() OVER (PARTITION BY aspect, label {shuffled})"]
        turns += [
            f"4 * row_number() OVER (PARTITION BY aspect, label, {name} {shuffled})" for name in self._splits
        ]
        turn = f"min({', '.join(turns)})" if self._splits else turns[0]
        ranked = self._db.execute(f"""
            SELECT mentions.rowid AS id, {turn} / weight AS turn, aspect, label, review{self._columns}
            FROM mentions JOIN names USING (name) ORDER BY turn, aspect, id
        """)
        for mention, _, *facts in ranked:
            yield (
                *facts,
                self._db.execute("SELECT pieces FROM quotes WHERE rowid = ?", (mention,)).fetchone()[0],
            )

    def close(self) -> None:
        self._db.close()
