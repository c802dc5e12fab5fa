"""Labelling tools that run in a browser count an emoji as two. Their files do not say so."""

import re
from bisect import bisect_left
from collections import Counter
from dataclasses import replace
from typing import Any

from ...core import AbsaError
from ...text.locate import Mention, locate
from ...text.mentions import is_word_edge
from .records import Found, Record

_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")


def in_characters(records: list[Found], counts: Counter[str]) -> list[Found]:
    """Take all of a file's offsets for UTF-16 units, if fewer of its spans then miss their words."""
    given = {row: record for row, record in enumerate(records) if isinstance(record, Record)}
    moved = {row: other for row, record in given.items() if (other := _converted(record)) != record}
    if sum(map(_misses, moved.values())) >= sum(_misses(given[row]) for row in moved):
        return records
    counts["Texts whose offsets count UTF-16 units, converted"] = len(moved)
    return [moved.get(row, record) for row, record in enumerate(records)]


def _converted(record: Record) -> Record:
    wide = [match.start() + before for before, match in enumerate(_TWO_UNITS.finditer(record.text))]

    def place(offset: Any) -> Any:
        return offset and offset - bisect_left(wide, offset)

    def moved(item: Mention) -> Mention:
        opinions = (o if isinstance(o, str) else (place(o[0]), place(o[1])) for o in item.opinions)
        return replace(item, start=place(item.start), end=place(item.end), opinions=tuple(opinions))

    mentions = map(moved, record.mentions)
    return replace(record, mentions=tuple(mentions)) if wide else record


def _misses(record: Record) -> int:
    misses = 0
    for mention in (item for item in record.mentions if not item.is_unnamed):
        try:
            start, end = locate(record.text, mention)[0]
            is_tight = record.text[start:end] == record.text[start:end].strip()
            misses += not (is_tight and is_word_edge(record.text, start) and is_word_edge(record.text, end))
        except AbsaError:
            misses += 1
    return misses
