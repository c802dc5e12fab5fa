"""Logits as calibrated chances, and the fields of a result that they decide."""

from dataclasses import replace
from typing import Any

import numpy as np
from torch import Tensor

from ...core import Excerpt, Query, Result
from ...text.function_words import is_punctuation, says_nothing
from ...text.stems import stems_of

LIKELY = 0.5


class Chances:
    def __init__(self, config: Any, query: Query) -> None:
        self.config, self.query = config, query
        self.topic_names = query.topics.names if query.topics else []
        self._labels: list[str] = config.labels

    def of_labels(self, logits: Tensor) -> np.ndarray:
        """`[..., labels]`."""
        return (logits.float() / self.config.score_temperature).softmax(-1).cpu().numpy()

    def of_topics(self, logits: Tensor) -> np.ndarray:
        """`[..., topics]`. Each topic's chance stands alone."""
        slope, offset = self.config.topic_calibration
        own = self.config.topic_offsets or {}
        offsets = [offset + own.get(name.strip().lower(), 0.0) for name in self.topic_names]
        return (slope * logits.float() + logits.new_tensor(offsets).float()).sigmoid().cpu().numpy()

    def favouring_named(self, topics: np.ndarray, quote: str) -> np.ndarray:
        """`[topics]`. A topic that the quote names gains, and beside it one named only in part loses.

        The model leans on the subject, and would put "the seat did not recline" under seat width.
        """
        if not self.config.named_topic_offset:
            return topics
        said, names = stems_of(quote), [stems_of(name) for name in self.topic_names]
        is_touched = np.array([not said.isdisjoint(name) for name in names])
        is_named = is_touched & [name <= said for name in names]
        if not is_named.any():
            return topics
        shifts = self.config.named_topic_offset * np.where(is_named, 1, -1) * is_touched
        odds = topics * np.exp(shifts)
        return odds / (odds + (1 - topics))

    def result(self, aspect: Excerpt | None, labels: np.ndarray) -> Result:
        """With the likeliest of the labels."""
        chances = labels.tolist()
        best = max(chances)
        scores = None
        if self.query.top_k != 1:
            ranked = sorted(zip(self._labels, chances, strict=True), key=lambda pair: -pair[1])
            scores = dict(ranked[: self.query.top_k])
        text, start, end = aspect or (None, None, None)
        label = self._labels[chances.index(best)]
        return Result(aspect=text, start=start, end=end, label=label, score=best, scores=scores)

    def with_topic(self, result: Result, topics: np.ndarray, topic: int | None = None) -> Result:
        """By default the likeliest. Below the threshold, the result has a score and no topic."""
        if topic is None:
            topic = int(topics.argmax())
        score = float(topics[topic])
        name = self.topic_names[topic] if score >= self.config.topic_threshold else None
        scores = (
            dict(zip(self.topic_names, topics.tolist(), strict=True)) if self.query.topic_scores else None
        )
        return replace(result, topic=name, topic_score=score, topic_scores=scores)

    def with_each_topic(self, result: Result, topics: np.ndarray) -> list[Result]:
        """One for the likeliest topic, and one for each other that is more likely than not."""
        count = max(int((topics > LIKELY).sum()), 1)
        ranked = np.argsort(-topics, kind="stable")[:count].tolist()
        return [self.with_topic(result, topics, topic) for topic in ranked]

    def can_be_aspect(self, term: str) -> bool:
        if self.config.finds_function_words:
            return not is_punctuation(term)
        return not says_nothing(term)
