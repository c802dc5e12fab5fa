"""Evaluate and keep a moving average of the weights, which is steadier than the weights themselves."""

from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from .saving import PublishingTrainer

_LIVE_WEIGHTS = "live_weights.safetensors"
_STEPS_BETWEEN_UPDATES = 4


class AveragingTrainer(PublishingTrainer):
    weight_averaging: float
    """The average reaches back over about this share of the steps so far. 0 turns it off."""
    _other: dict[str, torch.Tensor] | None = None
    """The average while the model holds the live weights, and the other way round."""
    _averaged_step = 0

    def _trained(self) -> dict[str, torch.Tensor]:
        return {
            name: weight.detach() for name, weight in self.model.named_parameters() if weight.requires_grad
        }

    def _exchange(self) -> None:
        assert self._other is not None
        for name, weight in self._trained().items():
            self._other[name], other = weight.clone(), self._other[name]
            weight.copy_(other)

    def _update_average(self) -> None:
        step, live = self.state.global_step, self._trained()
        if self._other is None:
            self._other = {name: weight.clone() for name, weight in live.items()}
        elif step > self._averaged_step:
            share = min((step - self._averaged_step) / (self.weight_averaging * step), 1.0)
            for name, weight in live.items():
                self._other[name].lerp_(weight, share)
        self._averaged_step = step

    def _maybe_log_save_evaluate(self, *args: Any, **kwargs: Any) -> None:
        is_due = self.control.should_evaluate or self.control.should_save
        if self.weight_averaging and (is_due or self.state.global_step % _STEPS_BETWEEN_UPDATES == 0):
            self._update_average()
        if not (self.weight_averaging and is_due):
            return super()._maybe_log_save_evaluate(*args, **kwargs)
        self._exchange()
        try:
            return super()._maybe_log_save_evaluate(*args, **kwargs)
        finally:
            self._exchange()

    def _save_optimizer_and_scheduler(self, output_dir: str) -> None:
        super()._save_optimizer_and_scheduler(output_dir)
        if self._other is not None and self.args.should_save:
            step = {"step": str(self._averaged_step)}
            save_file(self._other, Path(output_dir, _LIVE_WEIGHTS), step)

    def _load_from_checkpoint(self, resume_from_checkpoint: str, model: Any = None) -> None:
        super()._load_from_checkpoint(resume_from_checkpoint, model)
        if self.weight_averaging and (file := Path(resume_from_checkpoint, _LIVE_WEIGHTS)).exists():
            with safe_open(file, "pt") as stored:
                self._averaged_step = int(stored.metadata()["step"])
            self._other = load_file(file, device=str(self.model.device))
            self._exchange()

    def _finalize_training(self, *args: Any, **kwargs: Any) -> Any:
        if self.weight_averaging:
            self._update_average()
            self._exchange()
            self._other = None
        return super()._finalize_training(*args, **kwargs)
