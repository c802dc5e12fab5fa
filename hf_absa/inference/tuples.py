"""Entries with their opinions and topics, and those with no named subject, from the heads' tables."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from torch import Tensor

from ..core.limits import MAX_TOPICS
from ..models.base import Pass
from .asking import Asked

Entry = dict[str, Any]
_UNNAMED = 0
_WORDLESS = 0
_OVERALL = ("overall", "general")
_SURE = 0.65
_MERE_MENTION = 0.5
"""With open topics, the share of its topics' scores that a found, neutral aspect with no opinion keeps."""


class Tables:
    """A batch's tables. Row 0 is the unnamed subject, and column 0 the opinion that no words carry."""

    def __init__(
        self,
        details: dict[str, Tensor],
        passes: Sequence[Pass],
        config: Any,
        asked: Asked,
        verdict: Callable[[list[float]], Entry],
    ) -> None:
        def chances(name: str, slope: float = 1.0, offset: Any = 0.0, *, over_labels: bool = False) -> Any:
            if (scores := details.get(name)) is None:
                return None
            if over_labels:
                return (scores.float() / config.score_temperature).softmax(-1).cpu().numpy()
            return (slope * scores.float() + scores.new_tensor(offset)).sigmoid().cpu().numpy()

        self._passes, self._config, self._asked, self._verdict = passes, config, asked, verdict
        self._names = list(asked.topics or ())
        self._phrases = details["phrases"].tolist() if "phrases" in details else []
        self._links = chances("links")  # [passes, rows, columns]
        self._labels = chances("pair_logits", over_labels=True)
        slope, offset = config.topic_calibration
        offsets = [offset + config.overall_bonus * (name.strip().lower() in _OVERALL) for name in self._names]
        self._topics = chances("topic_scores", slope, offsets)  # [passes, rows, columns, topics]
        self._spoken = chances("spoken_topics", slope, offsets)  # [passes, topics]
        self._topic_labels = chances("topic_logits", over_labels=True)

    def of_aspect(self, at: int, slot: int, entry: Entry, *, is_given: bool) -> list[Entry]:
        """One for the aspect or, `per_opinion`, for each of its pairs. One that was given always has one."""
        row = slot + 1
        columns = self._linked(at, row)
        if self._names and self._config.open_topics:
            # An aspect that is a topic's very name belongs to it, however near a neighbouring topic comes.
            scores = self._topics[at, row]  # [columns, topics]
            for place, name in enumerate(self._names):
                if _spellings(name).fullmatch(entry["aspect"]):
                    scores[:, place] = np.nextafter(scores.max(-1), 1)
        if self._asked.per_opinion and (columns or not is_given):
            return [entry | keys for column in columns for keys in self._pair(at, row, column)]
        is_mention = self._config.open_topics and not (is_given or columns) and entry["label"] == "neutral"
        topic = self._topic_keys(at, row, columns, _MERE_MENTION if is_mention else 1.0)[0]
        return [entry | topic | self._opinion_keys(at, columns)]

    def unnamed(self, at: int, named: Sequence[Entry]) -> Iterator[Entry]:
        """`named` are the pass's other entries. A topic stands alone only if none of those has it."""
        nowhere, taken = dict.fromkeys(["aspect", "start", "end"]), {entry.get("topic") for entry in named}
        columns, (low, high) = self._linked(at, _UNNAMED), self._passes[at].segment.owned
        for column in columns:
            if column != _WORDLESS and low <= self._characters(at, column)[0] < high:
                for keys in self._pair(at, _UNNAMED, column):
                    taken.add(keys.get("topic"))
                    yield nowhere | keys
        no_words = self._opinion_keys(at, [])
        if self._links is not None and _WORDLESS not in columns:
            for topic in self._missed(at, taken) if self._names and self._config.open_topics else ():
                verdict = self._verdict(self._topic_labels[at, topic].tolist())
                yield nowhere | self._topic(topic, self._spoken[at]) | verdict | no_words
            return
        if not self._names:
            yield nowhere | self._verdict(self._labels[at, _UNNAMED, _WORDLESS].tolist()) | no_words
            return
        spoken = self._spoken[at]
        alone = [topic for topic in np.flatnonzero(spoken > 0.5) if self._names[topic] not in taken]
        for topic in alone or ([] if self._links is None else [spoken.argmax()]):
            verdict = self._verdict(self._topic_labels[at, topic].tolist())
            yield nowhere | self._topic(topic, spoken) | verdict | no_words

    def _missed(self, at: int, taken: set[Any]) -> Iterator[Any]:
        """Topics that no result has, though the pass is sure of them, names them, or gave nothing else."""
        spoken, text = self._spoken[at], self._passes[at].segment.text
        for topic in np.flatnonzero(spoken >= self._config.topic_threshold).tolist():
            is_best = taken <= {None} and topic == spoken.argmax()
            if self._names[topic] not in taken and (
                is_best or spoken[topic] > _SURE or _spellings(self._names[topic]).search(text)
            ):
                yield topic

    def _linked(self, at: int, row: int) -> list[int]:
        if self._links is None:
            return []
        columns = np.flatnonzero(self._links[at, row] > self._config.pair_threshold).tolist()
        return [column for column in columns if column == _WORDLESS or self._phrases[at][column][1]]

    def _pair(self, at: int, row: int, column: int) -> list[Entry]:
        keys = self._verdict(self._labels[at, row, column].tolist())
        topics = self._topic_keys(at, row, [column])[: None if self._asked.per_opinion else 1]
        return [topic | keys | self._opinion_keys(at, [column]) for topic in topics]

    def _topic_keys(self, at: int, row: int, columns: list[int], share: float = 1.0) -> list[Entry]:
        """The likeliest topic of these cells, and then any other that is more likely than not."""
        if not self._names:
            return [{}]
        if not columns and self._links is not None:
            used = [end > 0 or column == _WORDLESS for column, (_, end) in enumerate(self._phrases[at])]
            columns = [(self._links[at, row] * used).argmax()]
        scores = share * self._topics[at, row, columns or [_WORDLESS]].max(0)
        best, *others = np.argsort(-scores, kind="stable")[: max((scores > 0.5).sum(), 1)]
        return [self._topic(topic, scores) for topic in (best, *others)]

    def _topic(self, topic: Any, scores: Any) -> Entry:
        name = self._names[topic] if scores[topic] >= self._config.topic_threshold else None
        keys: Entry = {"topic": name, "topic_score": float(scores[topic])}
        if self._asked.topic_scores:
            keys["topic_scores"] = dict(zip(self._names, scores.tolist(), strict=True))
        return keys

    def _opinion_keys(self, at: int, columns: list[int]) -> Entry:
        """Without an opinions head, an aspect keeps the words that it has."""
        if self._links is None:
            return {}
        segment = self._passes[at].segment
        spans = (self._characters(at, column) for column in columns if column != _WORDLESS)
        shift = segment.start
        return {
            "opinions": [{"word": segment.text[a:b], "start": a + shift, "end": b + shift} for a, b in spans]
        }

    def _characters(self, at: int, column: int) -> tuple[int, int]:
        words, (first, after) = self._passes[at].words, self._phrases[at][column]
        return words[first][0], words[after - 1][1]


@lru_cache(maxsize=MAX_TOPICS)
def _spellings(name: str) -> re.Pattern[str]:
    """A name in any letter case, with or without spaces and a plural s: "legroom" finds "Leg room"."""
    letters = re.sub(r"[\s-]|(?<=\w{3})s$", "", name.lower())
    return re.compile(rf"(?<!\w){'[ -]?'.join(map(re.escape, letters))}s?(?!\w)", re.IGNORECASE)
