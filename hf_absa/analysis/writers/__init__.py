"""Results as CSV, TSV, XLSX, JSON Lines or Parquet, or in memory."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ...core import AbsaError
from ..destination import Destination, writing
from ..layout import Layout
from ..options import Options
from ..results import Result
from .base import Writer
from .delimited import CsvWriter, TsvWriter
from .excel import ExcelWriter, check_excel_row
from .jsonl import JsonLinesWriter
from .memory import Collector
from .parquet import ParquetWriter

__all__ = ["Collector", "check_excel_row", "open_writer", "output_format"]

_WRITERS: dict[str, type[Writer]] = {
    "csv": CsvWriter,
    "tsv": TsvWriter,
    "xlsx": ExcelWriter,
    "jsonl": JsonLinesWriter,
    "parquet": ParquetWriter,
}


def output_format(options: Options) -> str:
    by_name = "jsonl" if options.output in (None, "-") else Path(options.output or "").suffix[1:].lower()
    format = options.output_format or by_name.replace("ndjson", "jsonl")
    if format not in _WRITERS:
        raise AbsaError(
            f"Cannot tell which format to write {options.output} in. End its name in one of "
            f"{', '.join(f'.{name}' for name in _WRITERS)}, or name one with --output-format."
        )
    return format


@contextmanager
def open_writer(
    format: str, output: Destination | None, layout: Layout
) -> Iterator[Callable[[list[Result]], None]]:
    if output is None:
        yield lambda results: None
        return
    with writing(output.name):
        writer = _WRITERS[format](output, layout)

    def write(results: list[Result]) -> None:
        with writing(output.name):
            writer.write(results)
            output.stream.flush()

    try:
        yield write
        with writing(output.name):
            writer.finish()
            output.stream.flush()
    except BaseException:
        with suppress(OSError):
            writer.abandon()
        raise
