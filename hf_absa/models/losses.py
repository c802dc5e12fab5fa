"""Loss terms as pure functions. Each is a sum and a count, so that it can be averaged over devices."""

from collections.abc import Iterable
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from ..core import IGNORE_INDEX


class Term(NamedTuple):
    total: Tensor
    number: Tensor
    weight: float = 1.0

    def mean(self) -> Tensor:
        return self.total / self.number.clamp(min=1)


def cross_entropy(
    logits: Tensor, targets: Tensor, chances: Tensor | None = None, *, smoothing: float = 0.0
) -> Term:
    """Over the targets `[...]` that are not ignored. `chances`, shaped as `logits` are, stand in for them."""
    known = targets != IGNORE_INDEX
    wanted = (targets if chances is None else chances)[known]
    total = functional.cross_entropy(
        logits[known].float(), wanted, reduction="sum", label_smoothing=smoothing
    )
    return Term(total, known.sum())


def squared_norm(parameters: Iterable[Tensor], *, weight: float) -> Term:
    total = torch.stack([parameter.float().square().sum() for parameter in parameters]).sum()
    return Term(total, torch.ones_like(total), weight)


def supervised_contrastive(
    features: Tensor, labels: Tensor, *, temperature: float, own: slice = slice(None), damped: bool = False
) -> Term:
    """Khosla et al. (2020), equation 2, over the rows that have another row of their label.

    For a row i it is minus the mean, over those partners c, of log softmax(z_i · z_c / τ), where
    the softmax runs over every row but i.

    Args:
        features: `[rows, size]`, not yet normalised.
        labels: `[rows]`.
        own: the rows to sum over. All the others still serve as partners and negatives.
        damped: the form in YORO's code. Each exponential gains 1e-5 once the row's maximum is taken off,
            which caps a far partner's pull. A row's sum is divided by its partners plus one, and every
            row counts.
    """
    with torch.autocast(features.device.type, enabled=False):
        unit = functional.normalize(features.float(), dim=-1)
        similarity = unit[own] @ unit.T / temperature  # [own, rows]
    rows = torch.arange(len(labels), device=labels.device)
    others = rows[own, None] != rows
    if damped and len(labels):
        similarity = ((similarity - similarity.amax(-1, keepdim=True)).exp() + 1e-5).log()
    log_softmax = similarity.masked_fill(~others, -1e9).log_softmax(-1)
    partners = others & (labels[own, None] == labels)
    counts = partners.sum(-1) + damped  # [own]
    return Term(-((log_softmax * partners).sum(-1) / counts.clamp(min=1)).sum(), (counts > 0).sum())
