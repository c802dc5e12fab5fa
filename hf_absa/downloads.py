"""The public files that the project uses, each pinned to a commit and a checksum."""

import csv
import hashlib
import os
from functools import cache
from http.client import HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote
from urllib.request import urlopen

import datasets

from .core import AbsaError
from .readers.text import existing_file

DATA_VARIABLE = "HF_ABSA_DATA"
HOST = "https://raw.githubusercontent.com"
_MAX_DOWNLOAD_BYTES = 64 << 20
_TIMEOUT_SECONDS = 30


@cache
def pinned_files() -> dict[str, dict[str, str]]:
    lines = Path(__file__).with_name("sources.tsv").read_text(encoding="utf-8").splitlines()
    return {row["file"]: row for row in csv.DictReader(lines, delimiter="\t")}


def cache_folder() -> Path:
    return Path(datasets.config.HF_DATASETS_CACHE).expanduser() / "hf_absa"


def file_hash(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def fetch(relative_path: str) -> Path:
    """A pinned file such as "mams/val.xml", from under HF_ABSA_DATA if that is set, or downloaded once."""
    if (pin := pinned_files().get(relative_path)) is None:
        raise AbsaError(f"Expected one of {', '.join(pinned_files())}, received {relative_path!r}.")
    url = f"{HOST}/{pin['repository']}/{pin['commit']}/{quote(pin['path'])}"
    if folder := os.environ.get(DATA_VARIABLE):
        path = Path(folder).expanduser() / relative_path
        if not path.exists():
            raise AbsaError(
                f"{path} does not exist. Save {url} there, or unset {DATA_VARIABLE} to download it."
            )
        _check(file_hash(existing_file(path)), pin["sha256"], path)
        return path

    path = cache_folder() / "downloads" / relative_path
    if not path.is_file() or file_hash(path) != pin["sha256"]:
        content = _download(url, relative_path)
        _check(hashlib.sha256(content).hexdigest(), pin["sha256"], url)
        path.parent.mkdir(parents=True, exist_ok=True)
        # Another process must never see half of the file.
        with TemporaryDirectory(dir=path.parent) as scratch:
            partial = Path(scratch, path.name)
            partial.write_bytes(content)
            partial.replace(path)
    return path


def _download(url: str, relative_path: str) -> bytes:
    advice = f"Save it as {relative_path} in a folder, and set {DATA_VARIABLE} to that folder."
    if datasets.config.HF_HUB_OFFLINE:
        raise AbsaError(f"Cannot download {url} in offline mode. {advice}")
    try:
        with urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
            return bytes(response.read(_MAX_DOWNLOAD_BYTES))
    except (OSError, HTTPException) as error:
        raise AbsaError(f"Cannot download {url}: {getattr(error, 'reason', error)}. {advice}") from None


def _check(received: str, expected: str, where: object) -> None:
    if received != expected:
        raise AbsaError(
            f"{where} is not the published file: expected SHA-256 {expected}, received {received}."
        )
