"""Also learn from each batch with its embeddings pushed the way that hurts most (Miyato et al. 2017)."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor


def adversarial_step(step: Callable[[], Tensor], model: Any, mask: Tensor, radius: float) -> Tensor:
    """Take `step` as it is and again with the push, and give the mean loss.

    Args:
        mask: `[passes, tokens]`.
        radius: the length of the push on a whole pass, as a share of one embedding's length.
    """
    embeddings = getattr(model.encoder, "embedded", None) or model.get_input_embeddings()
    seen: list[Tensor] = []

    def watch(module: Any, inputs: Any, embedded: Tensor) -> None:
        embedded.requires_grad_().retain_grad()
        seen.append(embedded)

    with embeddings.register_forward_hook(watch):
        plain = step()
    push = radius * _worst_push(seen[0], mask)
    pushes = iter([push])  # A second call of the encoder reads the topics' names.
    with embeddings.register_forward_hook(lambda _, __, embedded: embedded + next(pushes, 0)):
        return (plain + step()) / 2


@torch.no_grad()
def _worst_push(embedded: Tensor, mask: Tensor) -> Tensor:
    """Along each pass's gradient, and as long as its mean embedding. `[passes, tokens, size]`."""
    assert embedded.grad is not None
    mask = mask.to(embedded)
    length = (embedded.norm(dim=-1) * mask).sum(1) / mask.sum(1).clamp(min=1)  # [passes]
    # float16's loss scaling overflows now and then, and that step is skipped anyway.
    direction = torch.nn.functional.normalize(embedded.grad.nan_to_num(0, 0, 0).flatten(1), dim=1)
    return (length[:, None] * direction).view_as(embedded)
