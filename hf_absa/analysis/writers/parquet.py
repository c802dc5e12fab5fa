"""Parquet, with the input's own types where it has them."""

from datetime import date, datetime, time
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from ..destination import Destination
from ..layout import Layout
from ..results import Result
from .base import Writer, cell_text, encode

ARROW_TYPES = {
    str: pa.string(),
    bool: pa.bool_(),
    int: pa.int64(),
    float: pa.float64(),
    datetime: pa.timestamp("us"),
    date: pa.date32(),
    time: pa.time64("us"),
}


class ParquetWriter(Writer):
    def __init__(self, output: Destination, layout: Layout) -> None:
        super().__init__(output, layout)
        known = layout.table.schema
        types = [*(known.types if known else map(_common_type, layout.kinds))]
        types += [ARROW_TYPES[kind] for kind in layout.fields.values()]
        self._schema = pa.schema(zip([*layout.unique_columns, *layout.added], types, strict=True))
        self._writer = pq.ParquetWriter(output.stream, self._schema)

    def write(self, results: list[Result]) -> None:
        columns = zip(*self.rows(results), strict=True)
        arrays = [_array(values, kind) for values, kind in zip(columns, self._schema.types, strict=True)]
        self._writer.write_table(pa.Table.from_arrays(arrays, schema=self._schema))

    def finish(self) -> None:
        self._writer.close()

    def abandon(self) -> None:
        try:
            self._writer.close()
        finally:
            self._writer.is_open = False  # Or it would try again, on a closed file, when it is collected.


def _common_type(kinds: set[type]) -> pa.DataType:
    """A column of mixed or nested values becomes text."""
    if kinds == {int, float}:
        return pa.float64()
    return ARROW_TYPES.get(next(iter(kinds)), pa.string()) if len(kinds) == 1 else pa.string()


def _array(values: tuple[Any, ...], kind: pa.DataType) -> pa.Array:
    if kind == pa.string():
        return pa.array([None if value is None else encode(cell_text(value)) for value in values], kind)
    return pa.array(values, kind)
