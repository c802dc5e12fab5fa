"""Records whose keys are the columns: JSON in its several shapes, and lists."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ...core import AbsaError
from ..cells import shorten
from ..json_values import json_values
from ..text import first_lines
from .base import Row, Table, column_key

# An API's answer has these beside its records.
_STATUS_KEYS = {"message", "response"}


def open_records(name: str, format: str, read: Callable[[], Iterable[tuple[int, Any]]]) -> Table:
    """`read` gives each record with its line. A string stands for a record with only a `text`."""

    def records() -> Iterator[tuple[int, Any]]:
        for line, value in read():
            if not isinstance(value, dict | str | AbsaError | None):
                value = AbsaError(f'expected {{"text": ...}}, found {shorten(value)}')
            yield line, {"text": value} if isinstance(value, str) else value or {}

    def rows() -> Iterator[Row]:
        for line, record in records():
            yield Row(line, list(map(record.get, keys)) if isinstance(record, dict) else [record])

    # A key may first appear in the last record.
    keys = list({key: None for _, record in records() if isinstance(record, dict) for key in record})
    return Table(name, format, list(map(str, keys)), rows)


def open_json(path: Path, wanted: Collection[str], encoding: str | None, choice: object = None) -> Table:
    """`choice` names the list of records, where one object holds several."""

    def read() -> Iterator[tuple[int, Any]]:
        values = json_values(path, encoding)
        head = list(islice(values, 2))
        is_one_object = len(head) == 1 and first_lines(path, encoding)[0].startswith("{")
        inner = _inner_records(path, head[0][1], wanted, choice) if is_one_object else None
        return chain(head, values) if inner is None else ((head[0][0], record) for record in inner)

    table = open_records(str(path), "json", read)
    if not table.columns:
        list(table.rows())  # Raises the first record's error.
        raise AbsaError(f"{path} is empty.")
    return table


def flatten(table: Table) -> Table:
    """Give each field of a nested object a column of its own, with a dotted name."""

    def read() -> Iterator[tuple[int, Any]]:
        return ((line, dict(_leaves(zip(table.columns, row, strict=True)))) for line, row in table.rows())

    return replace(open_records(table.name, "json", read), notes=table.notes)


def _leaves(fields: Iterable[tuple[str, Any]]) -> Iterator[tuple[str, Any]]:
    for name, value in fields:
        inner = [(f"{name}.{key}", item) for key, item in value.items()] if isinstance(value, dict) else None
        yield from _leaves(inner) if inner else [(name, value)]


def _inner_records(path: Path, value: Any, wanted: Collection[str], choice: object) -> list[Any] | None:
    """The records in a file's only object, or None if that object is itself the record."""
    keys = set(map(column_key, wanted))
    if isinstance(value, AbsaError) or {"aspects", "annotations"} & value.keys():
        return None
    # pandas writes a column at a time, as a list or by row number.
    columns = [[*v.values()] if isinstance(v, dict) and "".join(v).isdecimal() else v for v in value.values()]
    are_lists = all(isinstance(c, list) and dict not in map(type, c) for c in columns)
    if are_lists and len(set(map(len, columns))) == 1:
        return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]
    own = {column_key(key) for key, item in value.items() if isinstance(item, str)} & keys
    lists = {name: items for name, items in _leaves(value.items()) if items and isinstance(items, list)}

    def has_wanted(name: str) -> bool:
        first = lists[name][0]
        fields = dict(_leaves(first.items())) if isinstance(first, dict) else [name.rpartition(".")[2]]
        return any(column_key(part) in keys for field in fields for part in (field, *field.split(".")))

    found = [name for name in lists if name == choice] or list(filter(has_wanted, lists))
    found = found or [name for name, items in lists.items() if not own and isinstance(items[0], dict)]
    if own - _STATUS_KEYS or not found:
        return None
    if found[1:]:
        raise AbsaError(f"{path} holds several lists of records, {shorten(found)}. Choose with --sheet.")
    return lists[found[0]]
