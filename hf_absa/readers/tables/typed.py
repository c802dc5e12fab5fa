"""Sources whose columns have types: Parquet, datasets and pandas."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from ...core import AbsaError
from .base import Row, Table

_BATCH_ROWS = 1024


@contextmanager
def parquet_file(path: Path) -> Iterator[pq.ParquetFile]:
    try:
        with pq.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            yield file
    except (pa.ArrowException, OSError) as error:
        raise AbsaError(f"{path} is truncated, or is not a Parquet file: {error}") from None


def open_parquet(path: Path) -> Table:
    def rows() -> Iterator[Row]:
        with parquet_file(path) as file:
            yield from _arrow_rows(file.iter_batches(_BATCH_ROWS))

    with parquet_file(path) as file:
        schema = file.schema_arrow
    return Table(str(path), "parquet", schema.names, rows, schema=schema)


def open_dataset(dataset: Any) -> Table:
    schema = dataset.features.arrow_schema

    def rows() -> Iterator[Row]:
        return _arrow_rows(
            batch.select(schema.names) for batch in dataset.with_format("arrow").iter(_BATCH_ROWS)
        )

    return Table("the dataset", "dataset", schema.names, rows, schema=schema)


def open_frame(frame: Any) -> Table:
    import pandas as pd  # Whoever holds a frame has imported it already.

    def plain(value: Any) -> Any:
        if value is pd.NA or value is pd.NaT or (isinstance(value, float) and value != value):
            return None
        return value.tolist() if hasattr(value, "tolist") else value

    def rows() -> Iterator[Row]:
        for number, values in enumerate(frame.itertuples(index=False, name=None), 1):
            yield Row(number, [plain(value) for value in values])

    try:
        schema = pa.Schema.from_pandas(frame, preserve_index=False)
    except (pa.ArrowException, ValueError, OverflowError):
        schema = None  # A column of mixed types has no Arrow type.
    return Table("the data frame", "pandas", [str(name) for name in frame.columns], rows, schema=schema)


def _arrow_rows(batches: Iterable[pa.RecordBatch | pa.Table]) -> Iterator[Row]:
    number = 0
    for batch in batches:
        for values in zip(*(column.to_pylist() for column in batch.columns), strict=True):
            number += 1
            yield Row(number, list(values))
