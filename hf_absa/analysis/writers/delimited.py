"""CSV and TSV that a spreadsheet opens rightly, and runs nothing of."""

import codecs
import csv
import io
from collections.abc import Iterable
from typing import Any

import regex

from ..destination import Destination
from ..layout import Layout
from ..results import Result
from .base import Writer, cell_text, encode

_FORMULA = regex.compile(r"[\s\p{Cc}\p{Cf}]*+[=+\-@＝＋－＠]")
# A signed number as any locale writes it, or the dashes that stand for no value.
_HARMLESS = regex.compile(
    r"\s*+(?:-++|[+-](?:\p{Sc}\s?)?[.,]?\d[\d.,'’\s]*+(?:[eE][+-]?\d++)?\s?[%\p{Sc}]?)\s*+"
)


def inert(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text


class CsvWriter(Writer):
    def __init__(self, output: Destination, layout: Layout) -> None:
        super().__init__(output, layout)
        output.stream.write(codecs.BOM_UTF8)
        self._write_rows([[*layout.table.columns, *layout.added]])

    @property
    def separator(self) -> str:
        table = self.layout.table
        # Excel does not split a .csv at tabs, so those of a .tsv or a .txt are not carried over.
        if table.separator == "\t" and not table.name.lower().endswith(".csv"):
            return ","
        return table.separator or ","

    def write(self, results: list[Result]) -> None:
        self._write_rows(self.rows(results))

    def _write_rows(self, rows: Iterable[list[Any]]) -> None:
        for row in rows:
            line = io.StringIO()
            csv.writer(line, delimiter=self.separator).writerow(map(self._cell, row))
            self.output.stream.write(encode(line.getvalue()))

    def _cell(self, value: Any) -> str:
        if isinstance(value, float):
            return str(value).replace(".", ",") if self.layout.options.decimal_comma else str(value)
        return inert(cell_text(value))


class TsvWriter(CsvWriter):
    @property
    def separator(self) -> str:
        return "\t"
