"""JSON Lines and JSON arrays, whose keys are the columns."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...core import AbsaError
from ..json_values import json_layout, json_values
from ..records import BadRow, shorten
from .base import Row, Table


def open_json(path: Path, encoding: str | None) -> Table:
    def records() -> Iterator[tuple[int, dict[str, Any]]]:
        for line, value in json_values(path, encoding):
            if isinstance(value, BadRow):
                raise AbsaError(f"{path}, line {line}: {value.cause}.")
            if not isinstance(value, dict | None):
                raise AbsaError(f'{path}, line {line}: expected {{"text": ...}}, found {shorten(value)}.')
            yield line, value or {}

    # A key may first appear in the last record.
    columns = list({key: None for _, record in records() for key in record})
    if not columns:
        raise AbsaError(f"{path} is empty.")

    def rows() -> Iterator[Row]:
        return (Row(line, [record.get(column) for column in columns]) for line, record in records())

    return Table(str(path), json_layout(path, encoding), columns, rows)
