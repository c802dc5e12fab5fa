"""Opinion phrases as tags on words, and whether each lacks a named subject."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...core import IGNORE_INDEX
from ...text.lexicon import Lexicon
from ...text.words import word_span
from ..base import Pass
from ..losses import Term, cross_entropy
from .extraction import own_tags, spans_to_tags, tags_to_spans
from .head import Head, Reading

_WEIGHT = 2.0


class Phrases(Head):
    name = "phrases"
    serves = ("opinions",)

    def build(self, hidden_size: int) -> nn.Module:
        return nn.Linear(hidden_size, 4)

    def targets(self, item: Pass, lexicon: Lexicon) -> np.ndarray:
        """`[words, 2]`: each word's tag and, at a phrase's first word, 1 if it has no aspect."""
        marks = item.segment.marks
        found = sorted((word_span(item.words, m.opinion), not m.aspect) for m in marks.results if m.opinion)
        targets = np.full((len(item.words), 2), IGNORE_INDEX)
        if "opinions" in marks.complete:
            targets[:, 0] = own_tags(spans_to_tags([span for span, _ in found], len(item.words)), item)
        for (start, _), is_alone in found:
            targets[start, 1] = is_alone
        return targets

    def loss(self, scores: Tensor, targets: Tensor) -> Term:
        tags, known = cross_entropy(scores[..., :3], targets[..., 0]), targets[..., 1] >= 0
        alone = functional.binary_cross_entropy_with_logits(
            scores[..., 3][known].float(), targets[..., 1][known].float(), reduction="sum"
        )
        return Term(_WEIGHT * tags.total + alone, tags.number)

    def decode(self, scores: Tensor, reading: Reading, config: Any) -> None:
        found = tags_to_spans(
            scores[..., :3], reading.words, reading.word_tokens, config.extraction_threshold
        )
        is_alone = scores[..., 3].gather(1, found[..., 0]) > 0  # [passes, phrases]
        reading.fields["phrases"] = found
        reading.fields["lone_opinions"] = torch.where(is_alone[..., None], found, 0)
