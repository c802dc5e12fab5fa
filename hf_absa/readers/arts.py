"""The ARTS robustness sets: one JSON object, with an entry for each variant of an aspect."""

from collections.abc import Iterator, Mapping
from typing import Any

from ..core import AbsaError
from .records import BadRow, Mention, Record, as_text, attempt, whole_number


def is_arts(value: Any) -> bool:
    entries = value.values() if isinstance(value, dict) else ()
    return bool(entries) and all(isinstance(entry, dict) and "sentence" in entry for entry in entries)


def read_arts(line: int, entries: Mapping[str, Mapping[str, Any]]) -> Iterator[Record | BadRow]:
    return (attempt(line, _record, key, entry) for key, entry in entries.items())


def _record(line: int, key: str, entry: Mapping[str, Any]) -> Record:
    if not isinstance(entry["sentence"], str):
        raise AbsaError(f"the sentence of {key!r} is not text")
    mention = Mention(
        term=as_text(entry.get("term"), "term"),
        start=whole_number(entry.get("from"), "from"),
        end=whole_number(entry.get("to"), "to"),
        label=as_text(entry.get("polarity"), "polarity"),
        group=as_text(entry.get("id"), "id"),
    )
    return Record(line, entry["sentence"], (mention,), partial=True)
