"""Also learn from embeddings that are pushed the way that hurts most (Miyato et al. 2017)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

LossRun = Callable[[], Tensor]
"""Runs the model on the batch, and gives the loss."""


@dataclass(frozen=True)
class Adversary:
    """
    Args:
        mask: the batch's, `[passes, tokens]`.
        radius: the length of the push on a whole pass, as a share of one embedding's length.
    """

    model: Any
    mask: Tensor
    radius: float

    def plain_and_pushed(self, step: LossRun) -> Tensor:
        """Take `step` as it is and again with the push, and give the mean loss."""
        plain, embedded = self._watched(step)
        assert embedded.grad is not None
        return (plain + self._pushed(step, embedded, embedded.grad)) / 2

    def pushed_only(self, step: LossRun, forward: LossRun) -> Tensor:
        """Take `step` with the push alone. Finding the push needs no gradient of any weight."""
        loss, embedded = self._watched(forward)
        (gradient,) = torch.autograd.grad(loss, embedded)
        return self._pushed(step, embedded, gradient)

    @property
    def _embeddings(self) -> nn.Module:
        return getattr(self.model.encoder, "embedded", None) or self.model.get_input_embeddings()

    def _watched(self, run: LossRun) -> tuple[Tensor, Tensor]:
        """The loss, and the texts' embeddings."""
        seen: list[Tensor] = []

        def watch(module: Any, inputs: Any, embedded: Tensor) -> None:
            embedded.requires_grad_().retain_grad()
            seen.append(embedded)

        with self._embeddings.register_forward_hook(watch):
            return run(), seen[0]

    def _pushed(self, step: LossRun, embedded: Tensor, gradient: Tensor) -> Tensor:
        # A second call of the encoder reads the topics' names, which are not pushed.
        pushes = iter([self.radius * _worst_push(embedded, gradient, self.mask)])
        with self._embeddings.register_forward_hook(lambda _, __, fresh: fresh + next(pushes, 0)):
            return step()


@torch.no_grad()
def _worst_push(embedded: Tensor, gradient: Tensor, mask: Tensor) -> Tensor:
    """Along each pass's gradient, and as long as its mean embedding. `[passes, tokens, size]`."""
    mask = mask.to(embedded)
    length = (embedded.norm(dim=-1) * mask).sum(1) / mask.sum(1).clamp(min=1)  # [passes]
    # float16's loss scaling overflows now and then, and that step is skipped anyway.
    direction = torch.nn.functional.normalize(gradient.nan_to_num(0, 0, 0).flatten(1), dim=1)
    return (length[:, None] * direction).view_as(embedded)
