"""The trainer whose contrastive loss sees every device's aspects."""

from typing import Any

import torch
from torch import Tensor, distributed

from .trainer import AbsaTrainer


class YoroTrainer(AbsaTrainer):
    """An `AbsaTrainer` that takes the contrastive loss's partners and negatives from all devices."""

    def compute_loss(
        self, model: Any, inputs: Any, return_outputs: bool = False, num_items_in_batch: Any = None
    ) -> Any:
        if model.training and self.accelerator.num_processes > 1:
            inputs = {**inputs, "gather": gather_aspects}
        return super().compute_loss(model, inputs, return_outputs, num_items_in_batch)


def gather_aspects(features: Tensor, labels: Tensor) -> tuple[Tensor, Tensor, slice]:
    """Every rank's `[aspects, size]` and `[aspects]`, and this rank's place among them. It may be empty."""
    counts = torch.zeros(distributed.get_world_size(), dtype=torch.long, device=labels.device)
    counts[distributed.get_rank()] = len(labels)
    distributed.all_reduce(counts)
    before, total = int(counts[: distributed.get_rank()].sum()), int(counts.sum())
    rows = torch.cat([features.float(), labels[:, None].float()], dim=1)
    everyone = _AllReduce.apply(torch.nn.functional.pad(rows, (0, 0, before, total - before - len(labels))))
    return everyone[:, :-1], everyone[:, -1].long(), slice(before, before + len(labels))


class _AllReduce(torch.autograd.Function):
    """A sum over ranks both ways, so that each row receives the gradient of every rank's loss."""

    @staticmethod
    def forward(context: Any, values: Tensor) -> Tensor:
        total = values.clone(memory_format=torch.contiguous_format)
        distributed.all_reduce(total)
        return total

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> Tensor:
        return _AllReduce.forward(context, gradients[0])
