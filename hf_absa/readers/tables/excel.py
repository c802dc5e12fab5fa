"""One sheet of an XLSX workbook."""

import logging
import warnings
import zlib
from collections.abc import Collection, Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from ...core import AbsaError
from ..limits import MAX_FILE_BYTES
from .base import HEADER_SEARCH_ROWS, Row, Table, find_header

logger = logging.getLogger(__name__)


def open_excel(path: Path, wanted: Collection[str], sheet: str | int | None) -> Table:
    """Read the named sheet, or the visible one whose header has most of the wanted names."""
    found = []
    with _open_workbook(path, computed=False) as workbook:
        for title in _titles(workbook, path, sheet):
            head = [list(row) for row in islice(_cells(workbook[title]), HEADER_SEARCH_ROWS)]
            if header := find_header(head, wanted):
                found.append((header, title, head))
    if not found:
        raise AbsaError(f"{path} is empty, or has no header in its first {HEADER_SEARCH_ROWS} rows.")
    header, title, head = max(found, key=lambda entry: entry[0].matches)
    if others := [name for other, name, _ in found if other.matches == header.matches and name != title]:
        logger.warning("%s: read the sheet %r and left out %s. Choose with --sheet.", path, title, others)

    columns = ["" if cell is None else str(cell) for cell in head[header.position]]
    # A column may have values and no name.
    columns += [""] * (max(map(len, head[header.position :])) - len(columns))
    return Table(str(path), "xlsx", columns, lambda: islice(_rows(path, title), header.position + 1, None))


def _titles(workbook: Any, path: Path, sheet: str | int | None) -> list[str]:
    if sheet is None:
        return [page.title for page in workbook.worksheets if page.sheet_state == "visible"]
    titles = [page.title for page in workbook.worksheets]
    choices = {str(number): title for number, title in enumerate(titles, 1)}
    choices |= {title.strip().casefold(): title for title in titles}
    if (title := choices.get(str(sheet).strip().casefold())) is None:
        raise AbsaError(f"{path} has no sheet {sheet!r}. Its sheets, numbered from 1, are {titles}.")
    return [title]


def _rows(path: Path, title: str) -> Iterator[Row]:
    """A formula gives its saved result, or its own text if it has none, as in a review that starts with =."""
    with ExitStack() as stack:
        written = _cells(stack.enter_context(_open_workbook(path, computed=False))[title])
        results = None
        for number, cells in enumerate(written, 1):
            if results is None and any(map(_is_formula, cells)):
                workbook = stack.enter_context(_open_workbook(path, computed=True))
                results = islice(_cells(workbook[title]), number - 1, None)
            saved = cells if results is None else next(results)
            values = [cell if result is None else result for cell, result in zip(cells, saved, strict=True)]
            # This is how Excel stores a carriage return.
            yield Row(number, [v.replace("_x000D_", "\r") if isinstance(v, str) else v for v in values])


def _is_formula(cell: Any) -> bool:
    return cell.startswith("=") if isinstance(cell, str) else type(cell).__name__.endswith("Formula")


def _cells(sheet: Any) -> Iterator[tuple[Any, ...]]:
    # Some programs state a wrong size for the sheet, and openpyxl would cut it to that.
    sheet.reset_dimensions()
    return sheet.iter_rows(values_only=True)


@contextmanager
def _open_workbook(path: Path, *, computed: bool) -> Iterator[Any]:
    import openpyxl  # Slow to import, and few files need it.

    try:
        with ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
                raise AbsaError(f"{path} unpacks to more than {MAX_FILE_BYTES >> 30} GB. Save it as CSV.")
        with path.open("rb") as stream:
            with warnings.catch_warnings(action="ignore"):  # They concern styles.
                workbook = openpyxl.load_workbook(stream, read_only=True, data_only=computed)
            with closing(workbook):
                yield workbook
    except AbsaError:
        raise
    except (BadZipFile, KeyError, OSError, SyntaxError, ValueError, zlib.error) as error:
        raise AbsaError(f"{path} is damaged, or is not an XLSX workbook: {error}") from None
