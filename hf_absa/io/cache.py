"""Folders that are made once, and made again if a file in them is lost or cut off."""

import hashlib
import json
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from shutil import rmtree

from filelock import FileLock

from .destination import writing

REVISION = 4
"""Raise it with any change to the rows that a file gives, or to the parses and graphs that a text gets."""


def cache_key(*inputs: object) -> str:
    return hashlib.sha256(repr((version("hf_absa"), REVISION, inputs)).encode()).hexdigest()[:32]


def cached_folder(folder: Path, fill: Callable[[Path], object]) -> Path:
    """Of several processes that want it, one calls `fill`, which makes the folder, and the others wait."""
    if not _is_whole(folder):
        with writing(folder), FileLock(folder.with_suffix(".lock")):
            if not _is_whole(folder):
                folder.with_suffix(".sizes").unlink(missing_ok=True)
                rmtree(folder, ignore_errors=True)
                fill(folder)
                files = (file for file in folder.rglob("*") if file.is_file() and file.suffix != ".lock")
                sizes = {str(file.relative_to(folder)): file.stat().st_size for file in files}
                folder.with_suffix(".sizes").write_text(json.dumps(sizes), "utf-8")
    return folder


def _is_whole(folder: Path) -> bool:
    try:
        sizes = json.loads(folder.with_suffix(".sizes").read_bytes())
        return all((folder / name).stat().st_size == size for name, size in sizes.items())
    except (OSError, ValueError):
        return False
