"""Keep what was read from files, so that a second call only maps it into memory."""

import hashlib
import json
import logging
from collections.abc import Callable
from functools import cache
from pathlib import Path
from shutil import rmtree
from tempfile import TemporaryDirectory

import datasets
import pyarrow as pa
from datasets import Dataset, DatasetDict
from datasets.table import MemoryMappedTable

from ..downloads import cache_folder

logger = logging.getLogger(__name__)

Loaded = tuple[DatasetDict, dict[str, list[str]]]
"""Splits, and the notes on reading each."""


def code_hash(*inputs: object) -> str:
    """A key that changes with `inputs` and with any code that turns files into rows."""
    return hashlib.sha256(f"{_source_hash()}{inputs!r}".encode()).hexdigest()[:32]


@cache
def _source_hash() -> str:
    package = Path(__file__).parents[1]
    patterns = ("core/*.py", "readers/**/*.py", "data/*.py", "mentions.py", "parsers/trees.py")
    files = sorted(file for pattern in patterns for file in package.glob(pattern))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def cached(key: str, build: Callable[[], Loaded]) -> Loaded:
    if not datasets.is_caching_enabled():
        return build()
    folder = cache_folder() / "files" / key
    if folder.exists():
        try:
            return _load(folder)
        except (OSError, ValueError):
            rmtree(folder, ignore_errors=True)
    loaded = build()
    try:
        _save(loaded, folder)
    except OSError as error:
        if not folder.exists():  # Otherwise another process was quicker.
            logger.warning("Cannot cache the data in %s: %s.", folder.parent, error.strerror)
        return loaded
    return _load(folder)


def _save(loaded: Loaded, folder: Path) -> None:
    data, notes = loaded
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent) as scratch:
        partial = Path(scratch, folder.name)
        partial.mkdir()
        for number, split in enumerate(data.values()):
            with pa.ipc.new_stream(str(partial / f"{number}.arrow"), split.data.schema) as writer:
                writer.write_table(split.data.table)
        index = [(name, split._fingerprint, len(split), notes[name]) for name, split in data.items()]
        (partial / "splits.json").write_text(json.dumps(index), encoding="utf-8")
        partial.rename(folder)


def _load(folder: Path) -> Loaded:
    data, notes = DatasetDict(), {}
    index = json.loads((folder / "splits.json").read_bytes())
    for number, (name, fingerprint, rows, split_notes) in enumerate(index):
        data[name] = Dataset(
            MemoryMappedTable.from_file(str(folder / f"{number}.arrow")), fingerprint=fingerprint
        )
        notes[name] = split_notes
        if len(data[name]) != rows:
            raise ValueError(f"{folder} is truncated")
    return data, notes
