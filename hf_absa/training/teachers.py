"""Distillation: training labels softened by what other models say of them (Hinton et al. 2015)."""

from collections.abc import Sequence

import numpy as np
import torch
from datasets import Dataset
from tqdm.auto import tqdm

from ..core import AbsaError, Example
from ..data.rows import example_from_row, label_names
from ..inference.loading import load_config, load_predictor
from .sampling import SOFT_LABELS

_TEACHERS_SHARE = 0.5
"""At most a half, so that the true label stays the likeliest, and the other losses go by it."""
CARD_LIMIT = (
    "It was distilled from other models. It may repeat their mistakes, and they may have been trained on "
    "data that this card does not name."
)
"""It names no teacher, whose path may be private."""


def check_teachers(teachers: Sequence[str], labels: Sequence[str]) -> None:
    for teacher in teachers:
        known = load_config(teacher).labels
        if missing := [label for label in labels if label not in known]:
            raise AbsaError(
                f"The data has the label {missing[0]!r}, and the teacher {teacher} only {', '.join(known)}."
            )


def with_soft_labels(train: Dataset, teachers: Sequence[str], device: torch.device) -> Dataset:
    """Each teacher reads the texts once, so none is held in memory during training."""
    labels = label_names(train)
    examples = [example_from_row(row, labels) for row in train]
    answers = [_chances(teacher, examples, labels, device) for teacher in teachers]
    means = iter(np.mean(answers, axis=0))  # [named aspects, labels]
    column = []
    for example in examples:
        soft: list[list[float] | None] = []
        for aspect in example.aspects:
            mean = None if aspect.start is None else next(means)
            if mean is None or aspect.label is None:
                soft.append(None)
                continue
            truth = np.array([label == aspect.label for label in labels])
            soft.append((_TEACHERS_SHARE * mean + (1 - _TEACHERS_SHARE) * truth).tolist())
        column.append(soft)
    return train.add_column(SOFT_LABELS, column)


def _chances(
    teacher: str, examples: Sequence[Example], labels: Sequence[str], device: torch.device
) -> np.ndarray:
    """`[named aspects, labels]`. A label that only the teacher knows is left out."""
    predictor = load_predictor(teacher, device=device)
    answers = predictor((example.named_only() for example in examples), top_k=None)
    progress = tqdm(answers, f"Asking {teacher}", len(examples), unit="text", disable=None)
    rows = [[entry["scores"][label] for label in labels] for entries in progress for entry in entries]
    chances = np.array(rows).reshape(-1, len(labels)) + np.finfo(float).tiny
    return chances / chances.sum(axis=1, keepdims=True)
