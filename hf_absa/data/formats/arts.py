"""The ARTS robustness sets: one JSON object, with an entry for each variant of an aspect."""

from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from ...core import AbsaError
from ...io.cells import as_text
from ...io.json_values import json_values
from ...text.locate import read_mention
from .records import Found, Record, attempt


def is_arts(path: Path, encoding: str | None) -> bool:
    values = [value for _, value in islice(json_values(path, encoding), 2)]
    entries = values[0].values() if len(values) == 1 and isinstance(values[0], dict) else ()
    return bool(entries) and all(isinstance(entry, dict) and "sentence" in entry for entry in entries)


def read_arts_file(path: Path, encoding: str | None) -> Iterator[Found]:
    return read_arts(*next(json_values(path, encoding)))


def read_arts(line: int, entries: Mapping[str, Mapping[str, Any]]) -> Iterator[Found]:
    return (attempt(line, _record, key, entry) for key, entry in entries.items())


def _record(line: int, key: str, entry: Mapping[str, Any]) -> Record:
    if not isinstance(entry["sentence"], str):
        raise AbsaError(f"the sentence of {key!r} is not text")
    label, group = (as_text(entry.get(name), name) for name in ("polarity", "id"))
    mention = read_mention(*map(entry.get, ("term", "from", "to")), label=label, group=group)
    return Record(line, entry["sentence"], (mention,), partial=True, marks_all=False)
