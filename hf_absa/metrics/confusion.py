"""Confusion matrices, and the scores that follow from them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from hf_absa.core import AbsaError

LabelIds = Sequence[Sequence[int]] | np.ndarray
"""For each text, the label id of each of its aspects."""


def check_parallel(name: str, rows: Sequence[Sequence[object]] | np.ndarray, references: LabelIds) -> None:
    """Refuse `rows` unless it has one entry for each aspect of each text."""
    if len(rows) != len(references):
        raise AbsaError(f"Expected {name} for {len(references)} texts, received them for {len(rows)}.")
    for index, (row, reference) in enumerate(zip(rows, references, strict=True)):
        if not hasattr(row, "__len__") or not hasattr(reference, "__len__"):
            raise AbsaError(f"Text {index}: {name} and references must be lists, with one entry per aspect.")
        if len(row) != len(reference):
            raise AbsaError(f"Text {index} has {len(reference)} references but {len(row)} {name}.")


def confusion_per_text(predictions: LabelIds, references: LabelIds, labels: Sequence[str]) -> np.ndarray:
    """Count each text's scored aspects, as `[texts, reference, prediction]`."""
    check_parallel("predictions", predictions, references)
    if len(set(labels)) != len(labels):
        raise AbsaError(f"Labels must be distinct, received {list(labels)}.")
    counts = np.zeros((len(references), len(labels), len(labels)), dtype=np.int64)
    for index, (predicted, gold) in enumerate(zip(predictions, references, strict=True)):
        for prediction, reference in zip(predicted, gold, strict=True):
            if reference < 0:
                continue
            if reference >= len(labels) or not 0 <= prediction < len(labels):
                raise AbsaError(
                    f"Text {index} has prediction {prediction} and reference {reference}, "
                    f"but the ids of the labels {list(labels)} run from 0 to {len(labels) - 1}."
                )
            counts[index, reference, prediction] += 1
    if not counts.any():
        raise AbsaError("There is nothing to score: no aspect has a label.")
    return counts


def ratio(part: ArrayLike, whole: ArrayLike) -> np.ndarray:
    """Divide counts, with 0 / 0 taken as 0."""
    return np.asarray(part) / np.maximum(whole, 1)


def hits(confusion: np.ndarray) -> np.ndarray:
    """`[..., labels, labels]` to the right predictions of each label, `[..., labels]`."""
    return np.diagonal(confusion, axis1=-2, axis2=-1)


def accuracy(confusion: np.ndarray) -> np.ndarray:
    """`[..., labels, labels]` to `[...]`."""
    return ratio(hits(confusion).sum(-1), confusion.sum((-2, -1)))


def f1_per_label(confusion: np.ndarray) -> np.ndarray:
    """`[..., labels, labels]` to `[..., labels]`."""
    return ratio(2 * hits(confusion), confusion.sum(-1) + confusion.sum(-2))


def macro_f1(confusion: np.ndarray) -> np.ndarray:
    """`[..., labels, labels]` to `[...]`: the mean F1 of the labels that occur on either side."""
    occurs = confusion.sum(-1) + confusion.sum(-2) > 0  # [..., labels]
    return ratio(f1_per_label(confusion).sum(-1), occurs.sum(-1))
