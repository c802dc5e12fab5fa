"""An XLSX workbook, in which text is always a string cell and so never a formula."""

from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from ...core import AbsaError
from ...readers.tables import Table
from ..destination import Destination
from ..layout import Layout
from ..results import Result
from ..reviews import Review
from .base import Writer, cell_text, encode

MAX_ROWS, MAX_COLUMNS, MAX_CELL_CHARACTERS = 1_048_576, 16_384, 32_767
_EXACT_DIGITS = 15
_ADVICE = "Write CSV, JSON Lines or Parquet instead."
_DATE_FORMATS = {datetime: "yyyy-mm-dd hh:mm:ss", date: "yyyy-mm-dd", time: "hh:mm:ss"}


def check_excel_row(table: Table, review: Review) -> None:
    """Refuse before the work what Excel would cut off after it."""
    if review.number >= MAX_ROWS:
        raise AbsaError(f"{table.name} has more rows than the {MAX_ROWS - 1:,} that XLSX holds. {_ADVICE}")
    if any(len(cell_text(value)) > MAX_CELL_CHARACTERS for value in review.values):
        raise AbsaError(
            f"{table.name}, line {review.line}: a cell is longer than the {MAX_CELL_CHARACTERS:,} "
            f"characters that XLSX holds. {_ADVICE}"
        )


class ExcelWriter(Writer):
    def __init__(self, output: Destination, layout: Layout) -> None:
        import xlsxwriter  # Slow to import, and few jobs need it.

        super().__init__(output, layout)
        settings = {"constant_memory": True, "tmpdir": output.scratch, "use_zip64": True}
        self._book = xlsxwriter.Workbook(output.stream, settings)
        # With today's date in it, two runs would never give the same file.
        self._book.set_properties({"created": datetime(2000, 1, 1)})
        self._dates = {
            kind: self._book.add_format({"num_format": code}) for kind, code in _DATE_FORMATS.items()
        }
        self._sheet = self._book.add_worksheet("Results")
        self._sheet.freeze_panes(1, 0)
        self._header = [*layout.table.columns, *layout.added]
        self._sheet.set_column(0, len(self._header) - 1, 18)
        self._sheet.set_row(0, None, self._book.add_format({"bold": True}))
        self._row = 0
        self._write_row(self._header)

    def write(self, results: list[Result]) -> None:
        for row in self.rows(results):
            self._write_row(row)

    def finish(self) -> None:
        from xlsxwriter.exceptions import FileCreateError

        self._sheet.autofilter(0, 0, self._row - 1, len(self._header) - 1)
        try:
            self._book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # The OSError that it wraps.

    def abandon(self) -> None:
        self._sheet.row_data_fh.close()

    def _write_row(self, values: list[Any]) -> None:
        for column, value in enumerate(values):
            # XlsxWriter tells of a dropped or shortened cell only by its return value.
            if self._row >= MAX_ROWS or self._write_cell(column, value):
                raise AbsaError(
                    f"Cannot write row {self._row + 1:,} of {self.output.name}: "
                    f"XLSX holds {MAX_ROWS:,} rows, "
                    f"{MAX_COLUMNS:,} columns and {MAX_CELL_CHARACTERS:,} characters in a cell. {_ADVICE}"
                )
        self._row += 1

    def _write_cell(self, column: int, value: Any) -> int:
        sheet, row = self._sheet, self._row
        if value is None or value == "" or value != value:
            return 0
        if isinstance(value, bool):
            return sheet.write_boolean(row, column, value)
        if isinstance(value, int | float | Decimal) and abs(value) < 10**_EXACT_DIGITS:
            return sheet.write_number(row, column, value)
        kind = next((kind for kind in self._dates if isinstance(value, kind)), None)
        if kind and getattr(value, "tzinfo", None) is None and getattr(value, "year", 1900) >= 1900:
            return sheet.write_datetime(row, column, value, self._dates[kind])
        text = encode(cell_text(value)).decode()
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would take it for its own markup and not escape it. In pieces it is safe.
            return sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:])
        return sheet.write_string(row, column, text)
