"""Keep what was read from files, so that a second call only maps it into memory."""

import json
import logging
from collections.abc import Callable
from functools import cache
from pathlib import Path

import datasets
import pyarrow as pa
from datasets import Dataset, DatasetDict
from datasets.table import MemoryMappedTable

from ..core import AbsaError
from ..io.cache import cached_folder
from ..io.downloads import cache_folder

logger = logging.getLogger(__name__)

Loaded = tuple[DatasetDict, dict[str, list[str]]]
"""Splits, and the notes on reading each."""


def cached(key: str, read: Callable[[], Loaded]) -> Loaded:
    if not datasets.is_caching_enabled():
        return read()
    read = cache(read)
    try:
        folder = cached_folder(cache_folder() / "files" / key, lambda folder: _save(*read(), folder))
    except AbsaError as error:
        loaded = read()  # A fault of the data comes up again here.
        logger.warning("The data is not cached. %s", error)
        return loaded
    index = json.loads((folder / "splits.json").read_bytes())
    splits = {
        name: Dataset(MemoryMappedTable.from_file(str(folder / f"{number}.arrow")), fingerprint=fingerprint)
        for number, (name, fingerprint) in enumerate(index["fingerprints"].items())
    }
    return DatasetDict(splits), index["notes"]


def _save(data: DatasetDict, notes: dict[str, list[str]], folder: Path) -> None:
    folder.mkdir()
    for number, split in enumerate(data.values()):
        with pa.ipc.new_stream(str(folder / f"{number}.arrow"), split.data.schema) as writer:
            writer.write_table(split.data.table)
    index = {"fingerprints": {name: split._fingerprint for name, split in data.items()}, "notes": notes}
    (folder / "splits.json").write_text(json.dumps(index), encoding="utf-8")
