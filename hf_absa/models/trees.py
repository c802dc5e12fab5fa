"""Constituency trees as the depths of the gaps between words, for a whole batch."""

import torch
from torch import Tensor

TIE = 0.5
"""Depths closer than this are equal. A parser's are whole numbers; predicted ones are not."""
FAR = 1e4


def shared_depths(depths: Tensor, origins: Tensor) -> Tensor:
    """How many constituents each origin shares with each word, `[passes, origins, words]`.

    At the origin itself, the value is larger than any depth.

    Args:
        depths: `[passes, words]`, of the gap after each word.
        origins: `[passes, origins]`.
    """
    is_left = torch.arange(depths.shape[1], device=depths.device) < origins[..., None]
    rightwards = torch.where(is_left, FAR, depths[:, None]).cummin(-1).values
    leftwards = torch.where(is_left, depths[:, None], FAR).flip(-1).cummin(-1).values.flip(-1)
    return torch.where(is_left, leftwards, torch.nn.functional.pad(rightwards[..., :-1], (1, 0), value=FAR))


def nearest_anchors(closeness: Tensor, anchors: Tensor, tie: float) -> tuple[Tensor, Tensor]:
    """For each word, the closest anchors, and the one of them that stands nearest (the earlier of two).

    Args:
        closeness: `[passes, slots, words]`, as are both results.
    """
    used = (anchors >= 0)[..., None]
    closeness = torch.where(used, closeness, -FAR)
    closest = used & (closeness > closeness.amax(1, keepdim=True) - tie)
    offset = anchors[..., None] - torch.arange(closeness.shape[-1], device=anchors.device)
    distance = torch.where(closest, 2 * offset.abs() + (offset > 0), FAR)
    return closest, closest & (distance == distance.amin(1, keepdim=True))


def root_depth(depths: Tensor, words: Tensor) -> Tensor:
    gaps = torch.nn.functional.pad(words[:, 1:], (0, 1))
    return torch.where(gaps, depths, FAR).amin(-1, keepdim=True)
