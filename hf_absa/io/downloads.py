"""The public files that the project uses, each pinned to a commit and a checksum."""

import csv
import os
from functools import cache
from pathlib import Path
from urllib.parse import quote

import datasets
import pooch

from ..core import AbsaError
from .files import existing_file

DATA_VARIABLE = "HF_ABSA_DATA"
HOST = "https://raw.githubusercontent.com"


@cache
def pinned_files() -> dict[str, dict[str, str]]:
    lines = Path(__file__).with_name("sources.tsv").read_text(encoding="utf-8").splitlines()
    return {row["file"]: row for row in csv.DictReader(lines, delimiter="\t")}


def cache_folder() -> Path:
    return Path(datasets.config.HF_DATASETS_CACHE).expanduser() / "hf_absa"


def fetch(relative_path: str) -> Path:
    """A pinned file such as "mams/val.xml", from under HF_ABSA_DATA if that is set, or downloaded once."""
    if (pin := pinned_files().get(relative_path)) is None:
        raise AbsaError(f"Expected one of {', '.join(pinned_files())}, received {relative_path!r}.")
    url, folder = f"{HOST}/{pin['repository']}/{pin['commit']}/{quote(pin['path'])}", os.getenv(DATA_VARIABLE)
    path = Path(folder or cache_folder() / "downloads").expanduser() / relative_path
    if path.exists() and pooch.file_hash(existing_file(path)) == pin["sha256"]:
        return path
    if folder:
        fault = "is not the published file" if path.exists() else "does not exist"
        raise AbsaError(f"{path} {fault}. Save {url} there, or unset {DATA_VARIABLE} to download it.")
    advice = f"Save it as {relative_path} in a folder, and set {DATA_VARIABLE} to that folder."
    if datasets.config.HF_HUB_OFFLINE:
        raise AbsaError(f"Cannot download {url} in offline mode. {advice}")
    try:
        return Path(pooch.retrieve(url, pin["sha256"], path.name, path.parent))
    except OSError as error:
        raise AbsaError(f"Cannot download {url}: {error}. {advice}") from None
    except ValueError as error:
        raise AbsaError(f"{url} is not the published file. {error}") from None
