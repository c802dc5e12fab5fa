"""Evaluate and keep a moving average of the weights, which is steadier than the weights themselves."""

from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from transformers import TrainerCallback

LIVE_WEIGHTS = "live_weights.safetensors"
_STEPS_BETWEEN_UPDATES = 4


class Averaging(TrainerCallback):
    """The model holds the average from whenever it is evaluated or saved until the next step.

    Args:
        share: the average reaches back over about this share of the steps so far.
        checkpoint: the folder that the run resumes from.
    """

    def __init__(self, share: float, checkpoint: str | None) -> None:
        self._share, self._file = share, checkpoint and Path(checkpoint, LIVE_WEIGHTS)
        self._live: dict[str, Tensor] = {}

    def on_train_begin(self, args: Any, state: Any, control: Any, **parts: Any) -> None:
        self._trained = {name: p for name, p in parts["model"].named_parameters() if p.requires_grad}
        self._weights = nn.ParameterList(self._trained.values())
        self._average, self._step = AveragedModel(self._weights), state.global_step
        if self._file and self._file.exists():
            self._average.update_parameters(self._weights)
            self._live = load_file(self._file)

    def on_step_begin(self, args: Any, state: Any, control: Any, **parts: Any) -> None:
        for name, weight in self._live.items():
            self._trained[name].detach().copy_(weight)
        self._live = {}

    @torch.no_grad()
    def on_step_end(self, args: Any, state: Any, control: Any, **parts: Any) -> None:
        is_due = control.should_evaluate or control.should_save or control.should_training_stop
        if state.global_step > self._step and (is_due or state.global_step % _STEPS_BETWEEN_UPDATES == 0):
            newest = min((state.global_step - self._step) / (self._share * state.global_step), 1.0)
            self._average.multi_avg_fn, self._step = get_ema_multi_avg_fn(1 - newest), state.global_step
            self._average.update_parameters(self._weights)
        if is_due and not self._live:
            self._live = {name: weight.clone() for name, weight in self._trained.items()}
            self._weights.load_state_dict(self._average.module.state_dict())

    on_epoch_end = on_step_end

    def save(self, checkpoint: str) -> None:
        if self._live:
            save_file(self._live, Path(checkpoint, LIVE_WEIGHTS))
