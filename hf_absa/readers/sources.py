"""Tell a source's format by its content, and read it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

from ..core import AbsaError
from .arts import is_arts, read_arts
from .assemble import Reading, assemble
from .columns import wanted_names
from .json_values import json_values
from .limits import MAX_FILE_BYTES
from .marked import MARKER, read_marked
from .options import ReadOptions
from .records import BadRow, Record
from .semeval import read_semeval
from .tables import binary_format, open_table, table_format
from .tables.objects import open_json
from .tabular import declared_labels, read_table
from .tagged import TAGGED_WORD, read_tagged
from .text import existing_file, open_text
from .tuples import DIVIDER, read_tuples

_LINE_READERS = {"xml": read_semeval, "apc": read_marked, "atepc": read_tagged, "aste": read_tuples}
_XML_START = re.compile(r"\s*<(\?xml|!|\w[^<>]*+>\s*<)")
_XML_ENCODING = re.compile(rb"""<\?xml[^>]*encoding=["'](?!utf)([\w-]+)""", re.IGNORECASE)
_TUPLES_END = re.compile(r"####\s*\[.*\]$")
_SAMPLE_CHARACTERS = 1 << 21
_SAMPLE_LINES = 30


def read_source(source: Any, options: ReadOptions | None = None, *, name: str | None = None) -> Reading:
    """Read a file of any supported format, or a frame or `Dataset`, which messages call `name`."""
    options = options or ReadOptions()
    format, encoding = None, options.encoding
    if isinstance(source, str | PathLike):
        source = checked_file(source)
        encoding = encoding or _declared_encoding(source)
        format = options.format or detect_format(source, encoding)

    records: Iterator[Record | BadRow]
    labels: tuple[str, ...] = ()
    name = str(source) if format else name
    if format in _LINE_READERS:
        records = _LINE_READERS[format](source, encoding)
    elif format in ("json", "jsonl"):
        records = _read_json(source, options)
    else:
        separator = options.separator or ("\t" if options.format == "tsv" else None)
        wanted = wanted_names(options)
        table = open_table(
            source, wanted=wanted, encoding=encoding, separator=separator, sheet=options.sheet, format=format
        )
        table = replace(table, name=name or table.name)
        name, records, labels = table.name, read_table(table, options), declared_labels(table, options)

    reading = assemble(str(name), records, skip_bad_rows=options.skip_bad_rows)
    reading.declared_labels, reading.signed = labels, format in ("apc", "atepc")
    if not reading.examples:
        raise AbsaError(" ".join([f"{name} holds no examples.", *reading.notes()]))
    return reading


def checked_file(path: str | PathLike[str]) -> Path:
    file = existing_file(path)
    if file.stat().st_size > MAX_FILE_BYTES:
        raise AbsaError(f"{path} is larger than {MAX_FILE_BYTES >> 30} GB, the limit for labelled data.")
    return file


def detect_format(path: Path, encoding: str | None = None) -> str:
    if binary := binary_format(path):
        return binary
    with open_text(path, encoding) as stream:
        head = stream.read(_SAMPLE_CHARACTERS)
    if not head.strip():
        raise AbsaError(f"{path} is empty.")
    if _XML_START.match(head):
        return "xml"
    if table_format(path, encoding) == "json":
        return "json"
    lines = list(islice((line for raw in re.split(r"[\r\n]+", head) if (line := raw.strip())), _SAMPLE_LINES))
    if 2 * sum(bool(TAGGED_WORD.fullmatch(line)) for line in lines) > len(lines):
        return "atepc"
    if 2 * sum(bool(_TUPLES_END.match(line, line.rfind(DIVIDER))) for line in lines) >= len(lines):
        return "aste"
    # A table's first line is its header, and a review in it may well hold the marker.
    marked = [MARKER in line for line in lines]
    if marked[0] or (1 < sum(marked) <= len(lines) / 2 and 4 * sum(marked) >= len(lines) and marked[3]):
        return "apc"
    return {".xml": "xml", ".apc": "apc", ".raw": "apc", ".atepc": "atepc"}.get(path.suffix.lower(), "csv")


def _declared_encoding(path: Path) -> str | None:
    with path.open("rb") as stream:
        declared = _XML_ENCODING.match(stream.read(200))
    return declared[1].decode() if declared else None


def _read_json(path: Path, options: ReadOptions) -> Iterator[Record | BadRow]:
    values = json_values(path, options.encoding)
    line, first = next(values, (1, {}))
    if is_arts(first) and next(values, None) is None:
        return read_arts(line, first)
    return read_table(open_json(path, options.encoding, keep_bad_rows=True), options)
