"""Each word's own polarity, learned from the lexicon, and so the opinion words behind a result."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ...core import IGNORE_INDEX, POLARITIES
from ...text.lexicon import Lexicon
from ..base import AbsaOutput, Pass
from ..base.modeling import within
from ..trees import nearest_anchors
from .head import Head, Reading

_WEIGHT_TIE = 0.04


class Opinion(Head):
    name = "opinion"
    after_graph = is_standard = True

    def is_on(self, config: Any) -> bool:
        return bool(config.opinion_weight)

    def build(self, hidden_size: int) -> nn.Module:
        return nn.Linear(hidden_size, len(POLARITIES))

    def targets(self, item: Pass, lexicon: Lexicon) -> np.ndarray:
        sides = (lexicon.get(item.segment.text[start:end].lower(), "neutral") for start, end in item.words)
        targets = np.array(list(map(POLARITIES.index, sides)))
        for start, end in item.fields["spans"]:
            targets[start:end] = IGNORE_INDEX
        return targets

    def is_asked(self, reading: Reading) -> bool:
        return bool(reading.fields.get("opinions")) and "opinions" not in reading.heads

    def decode(self, scores: Tensor, reading: Reading, config: Any) -> None:
        """Give each polar word to the aspect that it is most strongly linked to.

        An aspect left with none shares the words that are linked as strongly to it, as in "the food and
        the service were great". Aspects that were not asked about keep their own.
        """
        spans = asked = reading.fields["spans"]
        if (others := reading.fields.get("other_spans")) is not None:
            spans = torch.cat([asked, others], dim=1)
        strength = reading.links(spans)  # [passes, slots, words]
        anchors = torch.where(spans[..., 1] > 0, spans[..., 0], -1)
        closest, nearest = nearest_anchors(strength, anchors, _WEIGHT_TIE)
        polar = reading.words & (scores.argmax(-1) != 1) & ~within(spans, scores.shape[1]).any(1)
        candidates = polar[:, None] & (strength > 0)
        own = candidates & nearest
        found = torch.where(own.any(-1, keepdim=True), own, candidates & closest)
        reading.output["opinions"] = found[:, : asked.shape[1]]

    def entries(
        self, output: AbsaOutput, passes: Sequence[Pass]
    ) -> Iterator[tuple[int, int, dict[str, Any]]]:
        if output.opinions is None:
            return
        found: dict[Any, list[Any]] = {place: [] for place in product(*map(range, output.opinions.shape[:2]))}
        for row, slot, word in output.opinions.nonzero().tolist():
            segment, (start, end) = passes[row].segment, passes[row].words[word]
            place = {"start": segment.start + start, "end": segment.start + end}
            found[row, slot].append({"word": segment.text[start:end], **place})
        yield from ((row, slot, {"opinions": words}) for (row, slot), words in found.items())
