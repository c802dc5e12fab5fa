"""A table's rows as reviews, in the fixed chunks in which they are scored."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..core import AbsaError
from ..readers.limits import MAX_TEXT_CHARACTERS
from ..readers.records import as_text
from ..readers.tables import Row, Table
from .columns import text_column
from .given import AspectColumns, Given
from .options import Options

# Batches are formed inside a chunk, so a resumed or shared run matches only if it cuts the same chunks.
CHUNK_ROWS = 1000
CHUNK_CHARACTERS = 2_000_000


class Review(NamedTuple):
    number: int
    """Its place among the rows, from 1."""
    line: int
    values: list[Any]
    text: str
    given: list[Given] | None


@dataclass(frozen=True)
class Reviews:
    table: Table
    text_column: int
    aspect_columns: AspectColumns | None

    @classmethod
    def of(cls, table: Table, options: Options) -> "Reviews":
        given = AspectColumns.find(table, options.aspect_column) if options.uses_given_aspects else None
        return cls(table, text_column(table, options.text_column), given)

    @property
    def used_columns(self) -> set[int]:
        given = self.aspect_columns
        return {self.text_column, *((given.aspect, *(given.offsets or ())) if given else ())}

    def describe(self, rows: int) -> str:
        """How the input was understood, so that a wrong choice of column shows at once."""
        names = self.table.columns
        place = "one on each line" if self.table.format == "txt" else f"column {names[self.text_column]!r}"
        if self.aspect_columns:
            place += f", with the aspects in {names[self.aspect_columns.aspect]!r}"
        return f"Reviews in {self.table.name}: {rows:,} ({place})."

    def chunks(self) -> Iterator[list[Review]]:
        chunk: list[Review] = []
        characters = 0
        for number, row in enumerate(self.table.rows(), 1):
            try:
                chunk.append(self._review(number, row))
            except AbsaError as error:
                raise AbsaError(f"{self.table.name}, line {row.line}: {error}.") from None
            characters += len(chunk[-1].text)
            if len(chunk) == CHUNK_ROWS or characters >= CHUNK_CHARACTERS:
                yield chunk
                chunk, characters = [], 0
        if chunk:
            yield chunk

    def _review(self, number: int, row: Row) -> Review:
        cell = row.values[self.text_column]
        text = cell if isinstance(cell, str) else as_text(cell, "the review") or ""
        if len(text) > MAX_TEXT_CHARACTERS:
            raise AbsaError(f"the review is longer than {MAX_TEXT_CHARACTERS:,} characters")
        # JSON can hold half of an emoji, which tokenizers refuse. A "?" in its place keeps the offsets.
        text = text.encode(errors="replace").decode()
        try:
            given = self.aspect_columns.read(row.values, text) if self.aspect_columns else None
        except AbsaError as error:
            raise AbsaError(f"{error}. Mend it, or pass --ignore-given-aspects") from None
        return Review(number, row.line, row.values, text, given)


def digest(chunk: list[Review]) -> str:
    """Changes with anything in the chunk that its results depend on."""
    return hashlib.sha256(ascii([(review.text, review.given) for review in chunk]).encode()).hexdigest()[:32]
