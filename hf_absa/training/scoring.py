"""Scores from what the Trainer gathered."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from ..metrics import classification_scores, expected_calibration_error, fit_temperature


def trainer_scores(logits: np.ndarray, targets: np.ndarray, labels: Sequence[str]) -> dict[str, float]:
    """The loss is the aspects' cross-entropy, which no batch size or number of devices changes.

    Args:
        logits: `[texts, aspects, labels]`.
        targets: `[texts, aspects]`, below 0 where there is none.
    """
    scores = classification_scores(logits.argmax(-1).tolist(), targets.tolist(), labels=labels)
    scored = targets >= 0
    loss = torch.nn.functional.cross_entropy(torch.tensor(logits[scored]), torch.tensor(targets[scored]))
    return {"aspect_loss": loss.item()} | {
        name: scores[name] for name in ("accuracy", "macro_f1", "all_correct")
    }


def calibrate(logits: Any, targets: Any) -> tuple[float, float]:
    """The best temperature, and the calibration error that it leaves. Shapes are as above."""
    logits, targets = logits[targets >= 0], targets[targets >= 0]
    temperature = fit_temperature(logits, targets)
    confidence = torch.tensor(logits / temperature).softmax(-1).amax(-1).numpy()
    return temperature, expected_calibration_error(confidence, logits.argmax(-1) == targets)
