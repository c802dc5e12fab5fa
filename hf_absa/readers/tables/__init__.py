"""The one reading of tables, for training data and for texts to classify."""

import re
from collections.abc import Collection
from os import PathLike
from pathlib import Path
from typing import Any

from ...core import AbsaError
from ..text import existing_file, open_text, read_lines
from .base import Row, Table, column_key
from .delimited import open_delimited
from .excel import open_excel
from .objects import open_json
from .typed import open_dataset, open_frame, open_parquet

__all__ = [
    "Row",
    "Table",
    "binary_format",
    "column_key",
    "open_table",
    "open_text",
    "read_lines",
    "table_format",
]

_SIGNATURES = {b"PK\x03\x04": "xlsx", b"PAR1": "parquet"}
_UNREADABLE = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file. Save it as plain XLSX or CSV",
    b"\x1f\x8b": "compressed. Unpack it first",
    b"%PDF": "a PDF file. Export the data as CSV or XLSX",
}
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*["}]')


def open_table(
    source: Any,
    *,
    wanted: Collection[str] = (),
    encoding: str | None = None,
    separator: str | None = None,
    sheet: str | int | None = None,
    format: str | None = None,
) -> Table:
    """Open a CSV, TSV, XLSX, JSON Lines, JSON or Parquet file, a pandas frame or a `datasets.Dataset`.

    `wanted` holds column names that help to find the header below a title.
    """
    if hasattr(source, "itertuples"):
        return open_frame(source)
    if hasattr(source, "with_format") and getattr(source, "features", None) is not None:
        return open_dataset(source)
    if not isinstance(source, str | PathLike):
        raise AbsaError(f"Expected a file, a pandas frame or a Dataset, received {type(source).__name__}.")
    path = existing_file(source)
    format = format or table_format(path, encoding)
    if format == "xlsx":
        return open_excel(path, wanted, sheet)
    if format == "parquet":
        return open_parquet(path)
    if format in ("json", "jsonl"):
        return open_json(path, encoding)
    return open_delimited(path, wanted, encoding, separator)


def table_format(path: Path, encoding: str | None = None) -> str:
    """xlsx, parquet, json (an array or lines) or csv (with any separator)."""
    if binary := binary_format(path):
        return binary
    with open_text(path, encoding) as stream:
        looks_like_json = _JSON_START.match(stream.read(4096))
    return "json" if looks_like_json or path.suffix.lower() in (".json", ".jsonl", ".ndjson") else "csv"


def binary_format(path: Path) -> str | None:
    """xlsx or parquet, or None for a text file."""
    with path.open("rb") as stream:
        head = stream.read(4)
    for signature, problem in _UNREADABLE.items():
        if head.startswith(signature):
            raise AbsaError(f"{path} is {problem}.")
    return _SIGNATURES.get(head) or ("parquet" if path.suffix.lower() == ".parquet" else None)
