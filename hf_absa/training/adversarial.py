"""Also learn from each batch with its embeddings pushed the way that hurts most (Miyato et al. 2017)."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from .averaging import AveragingTrainer


class AdversarialTrainer(AveragingTrainer):
    adversarial_radius: float
    """The length of the push on a whole pass, as a share of one embedding's length. 0 turns it off."""

    def training_step(self, model: Any, inputs: Any, num_items_in_batch: Any = None) -> Tensor:
        if not self.adversarial_radius:
            return super().training_step(model, inputs, num_items_in_batch)
        seen: list[Tensor] = []

        def watch(embedded: Tensor) -> Tensor:
            embedded.requires_grad_().retain_grad()
            seen.append(embedded)
            return embedded

        plain = self._step_with(watch, model, inputs, num_items_in_batch)
        push = self.adversarial_radius * _worst_push(seen[0], inputs["attention_mask"])
        return (plain + self._step_with(push.add, model, inputs, num_items_in_batch)) / 2

    def _step_with(self, change: Callable[[Tensor], Tensor], *step: Any) -> Tensor:
        embeddings = self.model.get_input_embeddings()
        with embeddings.register_forward_hook(lambda _, __, embedded: change(embedded)):
            return super().training_step(*step)


@torch.no_grad()
def _worst_push(embedded: Tensor, mask: Tensor) -> Tensor:
    """Along each pass's gradient, and as long as its mean embedding. `[passes, tokens, size]`."""
    assert embedded.grad is not None
    mask = mask.to(embedded)
    length = (embedded.norm(dim=-1) * mask).sum(1) / mask.sum(1).clamp(min=1)  # [passes]
    # float16's loss scaling overflows now and then, and that step is skipped anyway.
    direction = torch.nn.functional.normalize(embedded.grad.nan_to_num(0, 0, 0).flatten(1), dim=1)
    return (length[:, None] * direction).view_as(embedded)
