"""Aspects as tags on words: outside, beginning or inside."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ...core import IGNORE_INDEX, Span
from ...text.lexicon import Lexicon
from ..base import Pass
from ..base.modeling import within
from .head import Head, Reading

OUTSIDE, BEGINNING, INSIDE = range(3)


class Extraction(Head):
    name = "extraction"
    serves = ("opinions",)

    def build(self, hidden_size: int) -> nn.Module:
        return nn.Linear(hidden_size, 3)

    def targets(self, item: Pass, lexicon: Lexicon) -> np.ndarray:
        (low, high), tags = item.segment.owned, spans_to_tags(item.fields["spans"].tolist(), len(item.words))
        return np.where([low <= start < high for start, _ in item.words], own_tags(tags, item), IGNORE_INDEX)

    def is_asked(self, reading: Reading) -> bool:
        return "spans" in reading.heads or bool(
            reading.fields.get("extract") or reading.fields.get("opinions")
        )

    def decode(self, scores: Tensor, reading: Reading, config: Any) -> None:
        """What it finds replaces the given aspects or, where those are asked about, stands beside them."""
        length, thresholds = scores.shape[1], (config.extraction_threshold, config.continuation_threshold)
        found = tags_to_spans(scores, reading.words, reading.word_tokens, *thresholds)
        reading.fields["found_spans"] = found
        if reading.fields.get("extract"):
            reading.fields["spans"] = reading.output["spans"] = found
        elif "anchors" not in reading.fields:  # A graph that was given has no place for others.
            taken = within(reading.fields["spans"], length).any(1, keepdim=True)  # [passes, 1, words]
            reading.fields["other_spans"] = found * ~(within(found, length) & taken).any(-1, keepdim=True)


def spans_to_tags(spans: Sequence[Span], length: int) -> np.ndarray:
    tags = np.full(length, OUTSIDE)
    for start, end in spans:
        tags[start:end] = INSIDE
        tags[start] = BEGINNING
    return tags


def own_tags(tags: np.ndarray, item: Pass) -> np.ndarray:
    return np.where(shares_token(torch.from_numpy(item.fields["word_tokens"])), IGNORE_INDEX, tags)


def shares_token(word_tokens: Tensor) -> Tensor:
    """`[..., words, 2]` to `[..., words]`, true where a word has only its predecessor's last token.

    So it is with the characters of 服务. Their states are the same, so the first speaks for all.
    """
    return torch.nn.functional.pad(word_tokens[..., 1:, 1] == word_tokens[..., :-1, 1], (1, 0))


def tags_to_spans(
    logits: Tensor, words: Tensor, word_tokens: Tensor, threshold: float, continuation: float | None = None
) -> Tensor:
    """The words of each aspect, `[passes, slots, 2]`, left to right. Unused slots are empty.

    Args:
        logits: `[passes, words, 3]`.
        words: `[passes, words]`, false at padding.
        word_tokens: `[passes, words, 2]`, each word's range of tokens.
        continuation: with it, an aspect takes in each next word that is this likely to be in one.
    """
    chances = logits.float().softmax(-1)
    marked = words & (1 - chances[..., OUTSIDE] > threshold)
    is_new = (chances[..., BEGINNING] > chances[..., INSIDE]) & ~shares_token(word_tokens)
    if continuation is not None:
        places = torch.arange(1, words.shape[1] + 1, device=logits.device)
        stops = ~marked & ~(words & (1 - chances[..., OUTSIDE] > continuation))
        marked = (places * marked).cummax(1).values > (places * stops).cummax(1).values
        is_new = torch.zeros_like(is_new)
    follows = torch.nn.functional.pad(marked[:, :-1], (1, 0))
    begins = marked & (~follows | is_new)
    numbers = begins.cumsum(-1) * marked  # [passes, words], counting aspects from 1
    slots = torch.arange(1, max(int(numbers.max()), 1) + 1, device=logits.device)
    inside = (numbers[:, None] == slots[:, None]).long()  # [passes, slots, words]
    starts = inside.argmax(-1)
    return torch.stack([starts, starts + inside.sum(-1)], dim=-1)
