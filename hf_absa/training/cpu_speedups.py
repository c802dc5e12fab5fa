"""Faster training on a CPU, with the same mathematics."""

from contextlib import ExitStack
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import PreTrainedModel, TrainerCallback, TrainerControl, TrainerState, TrainingArguments

from ..models.base import AbsaModel

_BFLOAT16_ROW_STEP = 32
# With less padding than this, moving the rows costs more in float32 than it saves.
_LEAST_PADDING = 0.12
_DRAWS = 2**16


class CpuSpeedups(TrainerCallback):
    """Changes the encoder until `restore`.

    It is a callback because a search's trial has no model until training begins.
    """

    def __init__(self) -> None:
        self._changes = ExitStack()

    def on_train_begin(  # type: ignore[override]
        self,
        args: TrainingArguments,
        state: TrainerState,
        control: TrainerControl,
        model: AbsaModel,
        **parts: object,
    ) -> None:
        if args.device.type != "cpu":
            return
        encoder = model.encoder
        # The backward pass of torch's fused attention is slow in bfloat16. Plain products are not.
        if args.bf16 and encoder.config._attn_implementation == "sdpa":
            encoder.set_attn_implementation("eager")
            self._changes.callback(encoder.set_attn_implementation, "sdpa")
        for module in encoder.modules():
            if type(module) is nn.Dropout:
                module.__class__ = QuickDropout
                self._changes.callback(setattr, module, "__class__", nn.Dropout)
        # A layer that is run again in the backward pass could meet a later call's padding.
        if not encoder.is_activation_checkpointing:
            self._changes.enter_context(skipping_padding(encoder, bf16=args.bf16))

    def restore(self) -> None:
        self._changes.close()


class QuickDropout(nn.Dropout):
    """Makes four choices from each 64 random bits. Drawing is most of the cost of torch's own."""

    def forward(self, input: Tensor) -> Tensor:
        dropped = round(self.p * _DRAWS)
        if not self.training or not 0 < dropped < _DRAWS:
            return super().forward(input)
        bits = torch.empty(input.numel() // 4 + 1, dtype=torch.int64).random_(-(2**63), None)
        draws = bits.view(torch.int16)[: input.numel()].view(input.shape)
        return input * (draws >= dropped - _DRAWS // 2).to(input.dtype) * (_DRAWS / (_DRAWS - dropped))


def skipping_padding(encoder: PreTrainedModel, *, bf16: bool) -> ExitStack:
    """Until this is closed, the linear layers multiply only real tokens, and give zeros for padding."""
    tokens, hooks = _RealTokens(bf16), ExitStack()
    hooks.enter_context(encoder.register_forward_pre_hook(tokens.find, with_kwargs=True))
    for module in encoder.modules():
        if isinstance(module, nn.Linear):
            hooks.enter_context(module.register_forward_pre_hook(tokens.gather))
            hooks.enter_context(module.register_forward_hook(tokens.spread))
    return hooks


class _RealTokens:
    def __init__(self, bf16: bool) -> None:
        self._bf16 = bf16
        self._shape: torch.Size | None = None  # [passes, tokens]
        self._is_gathered = False

    def find(self, encoder: nn.Module, args: Any, kwargs: dict[str, Any]) -> None:
        self._shape = None
        if (mask := kwargs.get("attention_mask")) is None or mask.dim() != 2:
            return
        self._rows = self._real = mask.flatten().nonzero()[:, 0]
        if self._bf16:
            # oneDNN compiles a kernel for each shape of product, so the rows are rounded up to a few sizes.
            self._rows = functional.pad(self._real, (0, -len(self._real) % _BFLOAT16_ROW_STEP))
        if self._bf16 or len(self._real) <= (1 - _LEAST_PADDING) * mask.numel():
            self._shape = mask.shape

    def gather(self, layer: nn.Module, args: tuple[Tensor]) -> Tensor | None:
        """`[passes, tokens, size]` to `[rows, size]`."""
        self._is_gathered = args[0].shape[:-1] == self._shape
        return args[0].flatten(0, 1).index_select(0, self._rows) if self._is_gathered else None

    def spread(self, layer: nn.Module, args: Any, rows: Tensor) -> Tensor | None:
        """`[rows, size]` to `[passes, tokens, size]`."""
        if not self._is_gathered or self._shape is None:
            return None
        spread = rows.new_zeros(self._shape.numel(), rows.shape[1])
        return spread.index_copy_(0, self._real, rows[: len(self._real)]).view(*self._shape, -1)
