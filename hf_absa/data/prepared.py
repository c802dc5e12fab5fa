"""Write a dataset in its shareable form: Parquet files and a card."""

import hashlib
import re
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from datasets import Dataset, DatasetDict, Features, Value
from huggingface_hub import HfApi
from pooch import file_hash

from ..core import AbsaError
from ..io.destination import writing
from .dataset_card import CARD, CARD_KEY, read_card, write_card
from .description import describe
from .rows import label_names
from .stored import FORMAT_VERSION, HUB_ERRORS, VERSION_COLUMN, check_version, stored_splits

_DATA_FILES = "data/*.parquet"
_GROUP_ROWS = 1000


def save_prepared(data: DatasetDict, folder: str | PathLike[str], *, source: Any) -> Path:
    """Write `data`, which `load_absa(source)` gave, to `folder`. It replaces an earlier one there."""
    folder = Path(folder).expanduser()
    if not data:
        raise AbsaError("Expected at least one split, received none.")
    for split, dataset in data.items():
        if not re.fullmatch(r"\w+", split) or split == "all":
            raise AbsaError(
                f"A split's name is letters, digits and underscores, and not 'all'. Received {split!r}."
            )
        if not label_names(dataset) or not len(dataset):
            raise AbsaError(f"The split {split!r} is empty, or does not have the rows that load_absa gives.")
        check_version(dataset, split)
    taken = [*folder.glob(CARD), *folder.glob(_DATA_FILES)]
    if taken and CARD_KEY not in read_card(folder):
        raise AbsaError(
            f"{taken[0]} is not part of a prepared dataset, and would be lost. Choose an empty folder."
        )

    about = describe(source)
    with writing(folder):
        (folder / "data").mkdir(parents=True, exist_ok=True)
        # The earlier dataset stays whole until the new one is written.
        with TemporaryDirectory(dir=folder) as scratch:
            files = [_write(rows, Path(scratch, f"{s}-00000-of-00001.parquet")) for s, rows in data.items()]
            content_hash = hashlib.sha256("".join(map(file_hash, files)).encode()).hexdigest()[:16]
            card = write_card(data, about, version=FORMAT_VERSION, content_hash=content_hash)
            Path(scratch, CARD).write_text(card, encoding="utf-8")
            Path(scratch, CARD).replace(folder / CARD)
            for earlier in folder.glob(_DATA_FILES):
                earlier.unlink()
            for file in files:
                file.replace(folder / "data" / file.name)
    return folder


def push_prepared(
    data: DatasetDict | str | PathLike[str],
    repo_id: str,
    *,
    source: Any = None,
    private: bool | None = None,
    token: str | None = None,
) -> str:
    """Upload a prepared folder, or `data` as `save_prepared` writes it. Returns the commit's URL."""
    if isinstance(data, DatasetDict):
        with TemporaryDirectory() as scratch:
            folder = save_prepared(data, scratch, source=data if source is None else source)
            return push_prepared(folder, repo_id, private=private, token=token)
    folder = Path(data).expanduser()
    if CARD_KEY not in read_card(folder):
        raise AbsaError(f"{data} is not a prepared dataset. Make one with hf-absa prepare.")
    stored_splits(folder)
    api = HfApi(token=token)
    try:
        repository = api.create_repo(repo_id, repo_type="dataset", private=private, exist_ok=True)
        commit = api.upload_folder(
            repo_id=repository.repo_id,
            repo_type="dataset",
            folder_path=folder,
            allow_patterns=[CARD, _DATA_FILES],
            delete_patterns=[_DATA_FILES],
            commit_message="Upload the prepared dataset",
        )
    except HUB_ERRORS as error:
        raise AbsaError(f"Cannot push to {repo_id}: {error}") from None
    return str(commit.commit_url)


def _write(dataset: Dataset, path: Path) -> Path:
    """The version is a column because `push_to_hub` keeps columns, and writes a card of its own."""
    columns = [name for name in dataset.column_names if name != VERSION_COLUMN]
    features = Features({name: dataset.features[name] for name in columns} | {VERSION_COLUMN: Value("int32")})
    with pq.ParquetWriter(path, features.arrow_schema) as writer:
        for batch in dataset.with_format("arrow").iter(_GROUP_ROWS):
            version = pa.repeat(pa.scalar(FORMAT_VERSION, pa.int32()), len(batch))
            writer.write_table(pa.table([*batch.select(columns).columns, version], schema=writer.schema))
    return path
