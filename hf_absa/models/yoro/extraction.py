"""Aspects as tags on words: outside, beginning or inside."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from ...core import Span

OUTSIDE, BEGINNING, INSIDE = range(3)


def spans_to_tags(spans: Sequence[Span], length: int) -> np.ndarray:
    tags = np.full(length, OUTSIDE)
    for start, end in spans:
        tags[start:end] = INSIDE
        tags[start] = BEGINNING
    return tags


def tags_to_spans(logits: Tensor, words: Tensor, threshold: float) -> Tensor:
    """The words of each aspect, `[passes, slots, 2]`, left to right. Unused slots are empty.

    Args:
        logits: `[passes, words, 3]`.
        words: `[passes, words]`, false at padding.
    """
    chances = logits.float().softmax(-1)
    marked = words & (1 - chances[..., OUTSIDE] > threshold)
    follows = torch.nn.functional.pad(marked[:, :-1], (1, 0))
    begins = marked & (~follows | (chances[..., BEGINNING] > chances[..., INSIDE]))
    numbers = begins.cumsum(-1) * marked  # [passes, words], counting aspects from 1
    slots = torch.arange(1, max(int(numbers.max()), 1) + 1, device=logits.device)
    inside = (numbers[:, None] == slots[:, None]).long()  # [passes, slots, words]
    starts = inside.argmax(-1)
    return torch.stack([starts, starts + inside.sum(-1)], dim=-1)
