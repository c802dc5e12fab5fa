"""The one way from bytes to text."""

import codecs
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import chardet

from ..core import AbsaError
from ..core.limits import MAX_RECORD_CHARACTERS
from .files import File, existing_file

_USUAL = ("utf-8", "utf-8-sig", "utf-16", "cp1252")
_ADVICE = "Save it as UTF-8, or name its encoding with --encoding."
# No decoder gives half of a surrogate pair, so one can mark the line of a byte that does not decode.
_UNDECODED = "\udfff"
codecs.register_error("hf_absa.mark", lambda error: (_UNDECODED, error.end))


def find_encoding(path: Path) -> str:
    """UTF-8, UTF-16 or Windows-1252, going by the first stretch that is not plain ASCII."""
    with path.open("rb") as stream:
        blocks = iter(lambda: stream.read(1 << 17) + stream.readline(1 << 10), b"")
        sample = next((block for block in blocks if not block.isascii()), b"")
    return chardet.detect(sample, include_encodings=_USUAL)["encoding"] or "utf-8"


def encoding_notes(path: Path, given: str | None) -> list[str]:
    if given or (encoding := find_encoding(path)).lower().startswith("utf-8"):
        return []
    return [f"Read as {encoding}. If letters come out wrong, name the encoding with --encoding."]


def read_lines(path: File, encoding: str | None = None, *, cut: int = 0) -> Iterator[tuple[int, str]]:
    """Each line with its number and its line end. With `cut`, a longer line comes in pieces of that size."""
    file, number = existing_file(path), 1
    encoding = encoding or find_encoding(file)
    try:
        codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
        with file.open(encoding=codec, errors="hf_absa.mark", newline="") as stream:
            while line := stream.readline(cut or MAX_RECORD_CHARACTERS + 1):
                if len(line) > MAX_RECORD_CHARACTERS:
                    raise AbsaError(f"{path}, line {number}: over {MAX_RECORD_CHARACTERS:,} characters.")
                if (number == 1 and "\0" in line) or (not line.isascii() and _UNDECODED in line):
                    raise AbsaError(f"{path}, line {number}: this is not {encoding} text. {_ADVICE}")
                yield number, line
                number += line.endswith(("\n", "\r"))
    except (LookupError, UnicodeError):
        raise AbsaError(f"{encoding!r} is not a text encoding that fits {path}. {_ADVICE}") from None


def first_lines(path: Path, encoding: str | None) -> list[str]:
    """Enough of a file to tell its format: the first lines that are not blank, stripped."""
    return list(islice((s for _, line in read_lines(path, encoding, cut=1 << 20) if (s := line.strip())), 30))
