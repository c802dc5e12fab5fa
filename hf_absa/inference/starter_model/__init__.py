"""The ready checkpoint. The package holds what training added, and the Hub the encoder under it."""

import hashlib
from functools import cache
from pathlib import Path

from huggingface_hub import cached_assets_path

from ...io.cache import cached_folder
from . import packing

PACKED = Path(__file__).with_name("packed")
BASE_REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
"""The commit of all-MiniLM-L6-v2 that the starter was trained on."""


def starter() -> str:
    """The folder of an ordinary checkpoint that finds and classifies aspects in English reviews.

    The first call downloads all-MiniLM-L6-v2 (90 MB) and builds the folder in the Hugging Face cache.
    """
    folder = cached_assets_path("hf_absa", "starter", _digest()) / "hf-absa-starter"
    return str(cached_folder(folder, lambda folder: packing.unpack(PACKED, folder, BASE_REVISION)))


@cache
def _digest() -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(PACKED.iterdir()))).hexdigest()[:16]
