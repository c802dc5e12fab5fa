"""Scores from what the Trainer gathered."""

from collections.abc import Callable
from copy import copy
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from transformers import EvalPrediction, TrainerCallback
from transformers.trainer_pt_utils import EvalLoopContainer

from ..metrics import classification_scores, expected_calibration_error, fit_temperature
from .publishing import write_card


class Scores:
    """The default `compute_metrics`. Its loss is the aspects' cross-entropy, which no batch size changes."""

    def __init__(self, labels: Callable[[], list[str]]) -> None:
        self._labels, self._batches = labels, list[tuple[Any, Any]]()

    def __call__(self, prediction: EvalPrediction, compute_result: bool = True) -> dict[str, float]:
        self._batches.append((prediction.predictions, prediction.label_ids))
        if not compute_result:
            return {}
        (logits, targets), self._batches = map(_joined, zip(*self._batches, strict=True)), []
        scores = classification_scores(logits.argmax(-1).tolist(), targets.tolist(), labels=self._labels())
        loss = torch.nn.functional.cross_entropy(logits[targets >= 0], targets[targets >= 0]).item()
        return {"aspect_loss": loss} | {
            name: scores[name] for name in ("accuracy", "macro_f1", "all_correct")
        }


class Calibration(TrainerCallback):
    """Fits the temperature of the pipeline's scores on the validation data, and gives the model its card."""

    def __init__(self, trainer: Any) -> None:
        self._trainer = trainer

    def on_train_begin(self, args: Any, state: Any, control: Any, **parts: Any) -> None:
        self._trainer.model.config.score_temperature = 1.0

    def on_train_end(self, args: Any, state: Any, control: Any, **parts: Any) -> None:
        trainer, config, data = self._trainer, self._trainer.model.config, self._trainer.eval_dataset
        if data is not None and not args.prediction_loss_only and not state.is_hyper_param_search:
            plain = copy(trainer)  # A user's own hooks may not leave the logits whole.
            plain.compute_metrics = plain.preprocess_logits_for_metrics = None
            output = plain.predict(next(iter(data.values())) if isinstance(data, dict) else data)
            scores = Scores(lambda: config.labels)(output)
            logits, targets = _joined([output.predictions]), _joined([output.label_ids])
            logits, targets = logits[targets >= 0], targets[targets >= 0]
            config.score_temperature = fit_temperature(logits.numpy(), targets.numpy())
            confidence, chosen = (logits / config.score_temperature).softmax(-1).max(-1)
            error = expected_calibration_error(confidence.numpy(), (chosen == targets).numpy())
            trainer.card_scores["validation"] = scores | {"calibration_error": error}
        with TemporaryDirectory() as scratch:
            write_card(trainer, scratch)


def _joined(parts: Any) -> torch.Tensor:
    """One tensor `[texts, aspects, ...]`, whether the Trainer joined its batches or not."""
    joined = EvalLoopContainer()
    for part in parts:
        for batch in part if isinstance(part, list) else [part]:
            joined.add(torch.as_tensor(batch))
    return torch.from_numpy(np.asarray(joined.get_arrays()))
