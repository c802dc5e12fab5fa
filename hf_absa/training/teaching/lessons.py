"""The user's reviews as rows to learn from."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from ...core import Aspect, Example, Segment, Span
from ...data.graphs import unlabelled_example
from ...data.rows import example_to_row, row_features, what_is_marked
from ...data.sheet import Sheet, SheetReview
from ..collator import AbsaCollator

Row = dict[str, Any]


class LessonCollator(AbsaCollator):
    """Attaches no more syntax than predicting does, so a model with a syntax head needs no parser."""

    def annotate(self, row: Mapping[str, Any]) -> Sequence[Segment]:
        return self.processor.prepare(self.processor.segment(unlabelled_example(row)))


def lesson_rows(predictor: Any, sheet: Sheet, review: SheetReview) -> list[Row]:
    """One for each passage, so that a long review weighs as much as it says, and batches are even."""
    example, topics = sheet.example(review), sheet.question.topics
    segments = predictor.processor.segment(example)
    spans = [(item.start, item.start + len(item.text)) for item in segments]
    if any(end > start for (_, end), (start, _) in pairwise(spans)):
        return [_row(predictor, example, topics)]  # The windows of a very long sentence overlap.
    held: list[list[Aspect]] = [[] for _ in spans]
    for result in example.aspects:
        start = result.start if result.is_named else result.opinions[0][0] if result.opinions else None
        if start is None:
            place = _likeliest(predictor, segments, result, topics)
        else:
            place = max(at for at, span in enumerate(spans) if span[0] <= start or not at)
        held[place].append(_moved(result, spans[place]))
    return [
        _row(predictor, replace(example, text=item.text, aspects=tuple(own)), topics)
        for item, own in zip(segments, held, strict=True)
    ]


def _likeliest(predictor: Any, segments: Sequence[Segment], result: Aspect, topics: Mapping[str, str]) -> int:
    """A result with no words goes to the passage that the model finds most about its topic."""
    if len(segments) == 1 or not result.topic:
        return len(segments) - 1
    answers = predictor([item.text for item in segments], topics=topics, topic_scores=True)
    scores = [max((e["topic_scores"][result.topic] for e in entries), default=0) for entries in answers]
    return scores.index(max(scores))


def _moved(result: Aspect, passage: Span) -> Aspect:
    low, high = passage
    opinions = tuple((a - low, b - low) for a, b in result.opinions if low <= a and b <= high)
    if not result.is_named:
        return replace(result, opinions=opinions)
    start, end = result.span
    return replace(result, start=max(start - low, 0), end=min(end, high) - low, opinions=opinions)


def _row(predictor: Any, example: Example, descriptions: Mapping[str, str]) -> Row:
    """Training embeds a topic as it is written in a row, and predicting embeds it with its description."""
    row = example_to_row(example, row_features(predictor.labels, details=True))
    full = {name: f"{name}: {about}" for name, about in descriptions.items() if about}
    aspects = [item | {"topic": full.get(item["topic"], item["topic"])} for item in row["aspects"]]
    return row | {"aspects": aspects, "source_topics": [full.get(t, t) for t in what_is_marked(row)[1]]}
