"""An encoder's linear layers as ONNX Runtime's fused int8 product. The result can be traced, but not run."""

from contextlib import ExitStack
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from ...text.samples import sample_reviews

_EVERY_NTH_SAMPLE = 4
_OUTLIER = 4.0
"""A layer's inputs are evened out if a channel's peak is this many times the median channel's."""
_EVENING = 0.65


@torch.no_grad()
def quantise(encoder: Any, processor: Any) -> None:
    layers = {name: layer for name, layer in encoder.named_modules() if isinstance(layer, nn.Linear)}
    peaks = {name: torch.zeros(layer.in_features) for name, layer in layers.items()}

    def watch(name: str, layer: nn.Module, inputs: tuple[Tensor]) -> None:
        peaks[name] = torch.maximum(peaks[name], inputs[0].abs().flatten(0, -2).amax(0))

    with ExitStack() as hooks:
        for name, layer in layers.items():
            hooks.enter_context(layer.register_forward_pre_hook(partial(watch, name)))
        for ids in processor.tokenizer(sample_reviews()[::_EVERY_NTH_SAMPLE])["input_ids"]:
            encoder(input_ids=torch.tensor([ids[: processor.max_tokens]]))
    for name, layer in layers.items():
        encoder.set_submodule(name, Int8Linear(layer, peaks[name]))


class Int8Linear(nn.Module):
    """A few channels of a transformer's states are far larger than the rest, and would take most of the 256
    levels. They are scaled down, and their weights up, as in SmoothQuant. In the wide input of a feed-forward
    block it is a few tokens that stand out, so there each token is scaled instead.

    Args:
        peaks: `[inputs]`, each channel's largest magnitude on ordinary text.
    """

    def __init__(self, layer: nn.Linear, peaks: Tensor) -> None:
        super().__init__()
        excess = (peaks / peaks.median().clamp(min=1e-6)).clamp(min=1)
        self.by_token = layer.in_features > layer.out_features
        self.damping = nn.Buffer(excess**-_EVENING) if excess.max() > _OUTLIER and not self.by_token else None
        weight = layer.weight.T if self.damping is None else layer.weight.T / self.damping[:, None]
        # Without VNNI, neighbouring products are added in 16 bits. So two weights' sum must fit in 8 too.
        widest = torch.cat([weight, weight[1:] + weight[:-1]]).abs().amax(0)  # [outputs]
        self.scale = nn.Buffer(widest.clamp(min=1e-12) / 127)
        self.weight = nn.Buffer((weight / self.scale).round().to(torch.int8).contiguous())
        self.bias = layer.bias

    def forward(self, states: Tensor) -> Tensor:
        if not self.by_token:
            return self._product(states if self.damping is None else states * self.damping, self.bias)
        peaks = states.amax(-1, keepdim=True).clamp(
            min=1
        )  # After an activation, the large values are positive.
        product = self._product(states * peaks.reciprocal(), None) * peaks
        return product if self.bias is None else product + self.bias

    def _product(self, states: Tensor, bias: Tensor | None) -> Tensor:
        return torch.onnx.ops.symbolic(
            "com.microsoft::DynamicQuantizeMatMul",
            [states, self.weight, self.scale, None, bias],
            dtype=states.dtype,
            shape=(*states.shape[:-1], len(self.scale)),
            version=1,
        )
