"""A row's opinions and topics, shared out among its segments."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..core import Mark, Marks, Segment, Span
from ..data.rows import opinion_spans, what_is_marked

Row = Mapping[str, Any]
_TOPICS_IN_A_BATCH = 32


def batch_topics(rows: Sequence[Row], *, every: bool = False) -> list[str]:
    """The topics that the rows have, and others of their sources' to tell them from.

    Each name goes through the encoder, so unless `every` is set, some are drawn by a seed from the texts.
    """
    present = {aspect["topic"] for row in rows for aspect in row["aspects"] if aspect.get("topic")}
    others = sorted({topic for row in rows for topic in what_is_marked(row)[1]} - present)
    room = min(max(_TOPICS_IN_A_BATCH - len(present), _TOPICS_IN_A_BATCH // 4), len(others))
    drawn = random.Random("".join(row["text"] for row in rows)).sample(others, len(others) if every else room)
    return sorted([*present, *drawn]) or ["general"]  # Every device must use every weight.


def with_marks(segments: Sequence[Segment], row: Row, topics: Sequence[str]) -> list[Segment]:
    """A result with no words at all has no place in a text of several segments, and teaches nothing there."""
    complete, own_topics = what_is_marked(row)
    places = {topic: place for place, topic in enumerate(topics)}
    marks = []
    for item in row["aspects"]:
        aspect = None if item["start"] is None else (item["start"], item["end"])
        label = item["label"].index(max(item["label"])) if isinstance(item["label"], list) else item["label"]
        opinions = opinion_spans(item) or [None]
        marks += [Mark(aspect, opinion, label, places.get(item.get("topic"), -1)) for opinion in opinions]
    # An aspect with nothing else says only that it is one.
    marks = [mark for mark in marks if mark.opinion or mark.label >= 0 or mark.topic >= 0]
    unplaced = {mark for mark in marks if len(segments) > 1 and not (mark.aspect or mark.opinion)}
    unsure = {mark.topic for mark in unplaced}
    sure = {places.get(topic) for topic in own_topics} - unsure
    known = tuple(place in sure for place in range(len(topics) or 1))
    complete -= {"implicit"} if unplaced else set()
    placed = [mark for mark in marks if mark not in unplaced]
    return [replace(item, marks=Marks(_inside(placed, item), complete, known)) for item in segments]


def _inside(marks: Sequence[Mark], segment: Segment) -> tuple[Mark, ...]:
    """Where a pair straddles two segments, each keeps its own half."""

    def shifted(span: Span | None) -> Span | None:
        if span is None or not 0 <= span[0] - segment.start < len(segment.text):
            return None
        return span[0] - segment.start, span[1] - segment.start

    moved = ((mark, shifted(mark.aspect), shifted(mark.opinion)) for mark in marks)
    return tuple(
        mark._replace(aspect=aspect, opinion=opinion)
        for mark, aspect, opinion in moved
        if aspect or opinion or not (mark.aspect or mark.opinion)
    )
