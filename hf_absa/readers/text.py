"""The one way from bytes to text."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TextIO

import charset_normalizer

from ..core import AbsaError
from .limits import MAX_RECORD_CHARACTERS

_SAMPLE_BYTES = 1 << 20
_ADVICE = "Save it as UTF-8, or name its encoding with --encoding."


@contextmanager
def open_text(path: str | PathLike[str], encoding: str | None = None) -> Iterator[TextIO]:
    """Open a UTF-8, UTF-16 or Windows-1252 file, or one in `encoding`. Line ends stay as they are."""
    file = existing_file(path)
    encoding = encoding or _detect_encoding(file)
    try:
        codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
        stream = file.open(encoding=codec, newline="")
    except LookupError:
        raise AbsaError(f"{encoding!r} is not a text encoding. Try utf-8, cp1251 or shift_jis.") from None
    with stream:
        try:
            yield stream
        except UnicodeError as error:
            if isinstance(error, UnicodeEncodeError):
                raise
            line = _first_undecodable_line(file, codec)
            raise AbsaError(f"{path}, line {line}: this is not {encoding} text. {_ADVICE}") from None


def read_lines(path: str | PathLike[str], encoding: str | None = None) -> Iterator[tuple[int, str]]:
    """Each line with its number and its line end."""
    with open_text(path, encoding) as stream:
        for number, line in enumerate(iter(lambda: stream.readline(MAX_RECORD_CHARACTERS + 1), ""), 1):
            if len(line) > MAX_RECORD_CHARACTERS:
                raise AbsaError(f"{path}, line {number}: longer than {MAX_RECORD_CHARACTERS:,} characters.")
            if "\0" in line and number == 1:
                raise AbsaError(f"{path}, line 1: it holds zero bytes, which text does not. {_ADVICE}")
            yield number, line


def existing_file(path: str | PathLike[str]) -> Path:
    """The path of a file that can be read, or an error that says why it cannot."""
    file = Path(path).expanduser()
    try:
        if file.exists() and not file.is_file():
            raise AbsaError(f"{path} is {'a folder' if file.is_dir() else 'a stream'}, not a file.")
        file.open("rb").close()
    except OSError as error:
        raise AbsaError(f"Cannot read {path}: {error.strerror}.") from None
    return file


def _detect_encoding(file: Path) -> str:
    match = charset_normalizer.from_bytes(
        _telling_sample(file), cp_isolation=["utf_8", "utf_16", "cp1252"], preemptive_behaviour=False
    ).best()
    if match is None:
        raise AbsaError(f"{file} is not UTF-8, UTF-16 or Windows-1252 text. {_ADVICE}")
    return match.encoding


def _telling_sample(file: Path) -> bytes:
    """The first block that is not plain ASCII, ending between two characters."""
    with file.open("rb") as stream:
        blocks = iter(lambda: stream.read(_SAMPLE_BYTES), b"")
        sample = bytearray(next((block for block in blocks if not block.isascii()), b""))
        while not sample[-1:].isascii() and len(sample) < 2 * _SAMPLE_BYTES and (more := stream.read(2)):
            sample += more
    return bytes(sample)


def _first_undecodable_line(file: Path, codec: str) -> int:
    try:
        with file.open(encoding=codec, errors="replace") as stream:
            return next((number for number, line in enumerate(stream, 1) if "\ufffd" in line), 1)
    except UnicodeError:
        return 1
