"""The ready checkpoint. The package holds what training added, and the Hub the encoder under it."""

import hashlib
import shutil
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock
from huggingface_hub import cached_assets_path

PACKED = Path(__file__).with_name("packed")
_NEEDED = ("config.json", "model.safetensors", "processor_config.json", "tokenizer.json")


def starter() -> str:
    """The folder of an ordinary checkpoint that finds and classifies aspects in English reviews.

    The first call downloads all-MiniLM-L6-v2 (90 MB) and builds the folder in the Hugging Face cache.
    """
    folder = cached_assets_path("hf_absa", "starter", _digest(PACKED)) / "hf-absa-starter"
    if not _is_whole(folder):
        with FileLock(folder.with_suffix(".lock")):
            if not _is_whole(folder):
                _build(folder)
    return str(folder)


def _build(folder: Path) -> None:
    """The folder appears by one rename, so no other process can see half of it."""
    from .packing import unpack

    with TemporaryDirectory(dir=folder.parent) as scratch:
        unpack(PACKED, Path(scratch, folder.name))
        shutil.rmtree(folder, ignore_errors=True)
        Path(scratch, folder.name).rename(folder)


def _is_whole(folder: Path) -> bool:
    return all((folder / name).is_file() for name in _NEEDED)


@cache
def _digest(packed: Path) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(packed.iterdir()))).hexdigest()[:16]
