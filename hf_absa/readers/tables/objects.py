"""JSON Lines and JSON arrays, whose keys are the columns."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...core import AbsaError
from ..json_values import json_layout, json_values
from ..records import BadRow, shorten
from .base import Row, Table


def open_json(path: Path, encoding: str | None, *, keep_bad_rows: bool = False) -> Table:
    """With `keep_bad_rows`, a record that cannot be read gives a row whose only value is a `BadRow`."""

    def records() -> Iterator[tuple[int, dict[str, Any] | BadRow]]:
        for line, value in json_values(path, encoding):
            if not isinstance(value, dict | BadRow | None):
                value = BadRow(line, f'expected {{"text": ...}}, found {shorten(value)}')
            if isinstance(value, BadRow) and not keep_bad_rows:
                raise AbsaError(f"{path}, line {line}: {value.cause}.")
            yield line, value or {}

    # A key may first appear in the last record.
    columns = list({key: None for _, record in records() if isinstance(record, dict) for key in record})
    if not columns:
        bad = next((record for _, record in records() if isinstance(record, BadRow)), None)
        raise AbsaError(f"{path}, line {bad.line}: {bad.cause}." if bad else f"{path} is empty.")

    def rows() -> Iterator[Row]:
        for line, record in records():
            yield Row(line, [record] if isinstance(record, BadRow) else list(map(record.get, columns)))

    return Table(str(path), json_layout(path, encoding), columns, rows)
