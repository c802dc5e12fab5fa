"""Rows as CSV, TSV, XLSX, JSON Lines or Parquet. Each writer is a context that gives a function of rows."""

from collections.abc import Callable, Iterable
from typing import Any

Write = Callable[[Iterable[list[Any]]], None]
