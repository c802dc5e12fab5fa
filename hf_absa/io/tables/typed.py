"""Sources whose columns have types: Parquet, datasets and pandas."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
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
        return Table(str(path), "parquet", file.schema_arrow.names, rows, schema=file.schema_arrow)


def open_typed(source: Any) -> Table:
    """A pandas frame or a `datasets.Dataset`."""
    if hasattr(source, "with_format") and getattr(source, "features", None) is not None:
        schema, arrow = source.features.arrow_schema, source.with_format("arrow")

        def rows() -> Iterator[Row]:
            return _arrow_rows(batch.select(schema.names) for batch in arrow.iter(_BATCH_ROWS))

        return Table("the dataset", "dataset", schema.names, rows, schema=schema)
    if not hasattr(source, "itertuples"):
        raise AbsaError(f"Expected a file, a pandas frame or a Dataset, received {type(source).__name__}.")

    def frame_rows() -> Iterator[Row]:
        plain = source.astype(object).where(source.notna(), None).itertuples(index=False, name=None)
        for number, values in enumerate(plain, 1):
            yield Row(number, [value.tolist() if hasattr(value, "tolist") else value for value in values])

    schema = None
    with suppress(pa.ArrowException, ValueError, OverflowError):  # A column of mixed types has no Arrow type.
        schema = pa.Schema.from_pandas(source, preserve_index=False)
    return Table("the data frame", "pandas", list(map(str, source.columns)), frame_rows, schema=schema)


def _arrow_rows(batches: Iterable[pa.RecordBatch | pa.Table]) -> Iterator[Row]:
    rows = (row for batch in batches for row in zip(*(c.to_pylist() for c in batch.columns), strict=True))
    return (Row(number, list(values)) for number, values in enumerate(rows, 1))
