"""Open whatever holds the reviews as a table."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..core import AbsaError
from ..readers.tables import Row, Table, open_table, read_lines, table_format
from ..readers.text import existing_file
from .columns import TEXT_NAMES
from .options import Options

INPUT_FORMATS = ("csv", "tsv", "xlsx", "jsonl", "json", "parquet", "txt")
_SAMPLE_ROWS = 100


@contextmanager
def open_source(source: Any, options: Options) -> Iterator[Table]:
    """A file, "-" for standard input, a list of texts or records, a pandas frame or a Dataset."""
    if isinstance(source, list | tuple):
        yield _open_list(source)
    elif not isinstance(source, str | PathLike):
        yield open_table(source)
    elif source == "-" or Path(source).is_fifo():
        with _spooled(source) as copy:
            name = "standard input" if source == "-" else str(source)
            try:
                yield replace(_open_file(copy, options), name=name)
            except AbsaError as error:
                raise AbsaError(str(error).replace(str(copy), name)) from None
    else:
        yield _open_file(existing_file(source), options)


@contextmanager
def _spooled(source: str | PathLike[str]) -> Iterator[Path]:
    """A stream can be read once, and the job reads its input twice."""
    with TemporaryDirectory(prefix="hf-absa-") as folder:
        copy = Path(folder, "input")
        with copy.open("wb") as target:
            if source == "-":
                shutil.copyfileobj(sys.stdin.buffer, target)
            else:
                with Path(source).open("rb") as pipe:
                    shutil.copyfileobj(pipe, target)
        yield copy


def _open_file(path: Path, options: Options) -> Table:
    format = options.input_format
    if format not in (None, *INPUT_FORMATS):
        raise AbsaError(f"--input-format is one of {', '.join(INPUT_FORMATS)}, not {format!r}.")
    if format == "txt":
        return _open_lines(path, options.encoding)

    def as_table() -> Table:
        return open_table(
            path,
            wanted=TEXT_NAMES if options.text_column is None else [options.text_column],
            encoding=options.encoding,
            separator=options.separator or ("\t" if format == "tsv" else None),
            sheet=options.sheet,
            format=format,
        )

    stated = format or options.text_column or options.separator or path.suffix.lower() in (".csv", ".tsv")
    if stated or table_format(path, options.encoding) != "csv":
        return as_table()
    # Spreadsheets save tables as .txt too, and standard input has no name to go by.
    try:
        table = as_table()
        if _is_tabular(table):
            return table
    except AbsaError:
        pass  # Prose breaks the rules of CSV. A fault of encoding comes up again below.
    return _open_lines(path, options.encoding)


def _is_tabular(table: Table) -> bool:
    rows = [row for row in islice(table.read_rows(), _SAMPLE_ROWS) if row.values]
    named = table.find_column(TEXT_NAMES) is not None
    if len(table.columns) == 1:
        return named and next(table.read_rows(), Row(2, [])).line == 2
    fitting = sum(len(row.values) == len(table.columns) for row in rows)
    return (named or table.separator == "\t") and fitting >= 0.8 * len(rows)


def _open_lines(path: Path, encoding: str | None) -> Table:
    def rows() -> Iterator[Row]:
        return (Row(number, [line.rstrip("\r\n")]) for number, line in read_lines(path, encoding))

    if next(rows(), None) is None:
        raise AbsaError(f"{path} is empty.")
    return Table(str(path), "txt", ["text"], rows)


def _open_list(items: list[Any] | tuple[Any, ...]) -> Table:
    records = [item if isinstance(item, dict) else {"text": item} for item in items]
    keys = list({key: None for record in records for key in record}) or ["text"]

    def rows() -> Iterator[Row]:
        return (Row(number, [record.get(key) for key in keys]) for number, record in enumerate(records, 1))

    return Table("the list", "list", [str(key) for key in keys], rows)
