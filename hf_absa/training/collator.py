"""From a dataset's rows to a model's inputs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch

from ..core import IGNORE_INDEX, Segment
from ..data.graphs import segment_from_row, unlabelled_example
from ..data.rows import what_is_marked
from ..models.base import AbsaProcessor
from .held_names import HeldNames
from .marks import batch_topics, with_marks


@dataclass
class AbsaCollator:
    """With `remove_unused_columns=False`, it also serves a stock `Trainer`.

    A row whose `teaches_extraction` is false, because it leaves aspects unmarked, adds nothing to an
    extraction loss. A label is an id, or a list of each label's probability, as a teacher gives.
    """

    processor: AbsaProcessor
    names: HeldNames | None = None

    def __call__(self, rows: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
        texts = [self._segments(row) for row in rows]
        topics = batch_topics(rows, every=bool(self.names)) if "topics" in self.processor.heads else []
        if "spans" in self.processor.heads:
            texts = [with_marks(segments, row, topics) for segments, row in zip(texts, rows, strict=True)]
        batch = self.processor.collate(texts, targets=True)
        if topics:
            batch |= self.names(topics, rows) if self.names else self.processor.encode_topics(topics)
        labels, chances = torch.full(batch["aspect_index"].shape[:2], IGNORE_INDEX), {}
        for index, row in enumerate(rows):
            for place, label in (
                (at, a["label"]) for at, a in enumerate(row["aspects"]) if a["start"] is not None
            ):
                if isinstance(label, list):
                    chances[index, place], label = torch.tensor(label), label.index(max(label))
                labels[index, place] = label if label >= 0 else IGNORE_INDEX
        if chances:
            soft = torch.eye(len(next(iter(chances.values()))))[
                labels.clamp(min=0)
            ]  # [texts, aspects, labels]
            soft[tuple(zip(*chances, strict=True))] = torch.stack([*chances.values()])
            batch["chances"] = soft
        return batch | {"labels": labels}

    def annotate(self, row: Mapping[str, Any]) -> Sequence[Segment]:
        """For a row that brings no segments."""
        return self.processor.annotate([unlabelled_example(row)])[0]

    def _segments(self, row: Mapping[str, Any]) -> list[Segment]:
        segments = [segment_from_row(item) for item in row.get("segments") or ()]
        if not _describe(segments, row):
            segments = list(self.annotate(row))
        if "aspects" not in what_is_marked(row)[0]:
            return [replace(item, owned=(0, 0)) for item in segments]
        return segments


def _describe(segments: list[Segment], row: Mapping[str, Any]) -> bool:
    """False if the row has no segments, or has been edited since they were attached."""
    text = row["text"]
    spans = {
        number: (item.start + start, item.start + end)
        for item in segments
        for number, (start, end) in zip(item.aspect_ids, item.aspects, strict=True)
    }
    return (
        max((item.start + len(item.text) for item in segments), default=0) == len(text.rstrip())
        and all(text.startswith(item.text, item.start) for item in segments)
        and spans
        == {
            number: (aspect["start"], aspect["end"])
            for number, aspect in enumerate(row["aspects"])
            if aspect["start"] is not None
        }
    )
