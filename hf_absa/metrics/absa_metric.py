"""The `evaluate` module for aspect sentiment.

`evaluate.load` copies this file elsewhere and takes the first metric class in it. So imports are
absolute, and `evaluate.Metric` is not imported by name.
"""

from collections.abc import Sequence
from tempfile import TemporaryDirectory
from typing import Any

import datasets
import evaluate
import numpy as np

from hf_absa.metrics import confusion
from hf_absa.metrics.confusion import LabelIds

Groups = Sequence[Sequence[str | None]]

_INPUTS = """
Args:
    predictions: for each text, the predicted label id of each aspect.
    references: for each text, the true label id of each aspect. Ids below 0 are ignored.
    labels: the label names, by id. Without them, the ids serve as names.
    groups: for each text, the robustness group of each aspect, or None for an aspect in no group.
Returns:
    accuracy, macro_f1, aspects, texts, per_label, confusion_matrix (a row per true label),
    accuracy_by_aspect_count, all_correct and, if any scored aspect has a group, robustness.
"""


class AbsaMetric(evaluate.Metric):
    """Accuracy, macro-F1 and their breakdowns, from one list of label ids per text."""

    def _info(self) -> evaluate.MetricInfo:
        label_ids = datasets.List(datasets.Value("int64"))
        return evaluate.MetricInfo(
            description="Scores for the sentiment of given aspects, with any number of aspects in a text.",
            citation="",
            inputs_description=_INPUTS,
            features=datasets.Features({"predictions": label_ids, "references": label_ids}),
        )

    def _compute(
        self,
        *,
        predictions: LabelIds,
        references: LabelIds,
        labels: Sequence[str] | None = None,
        groups: Groups | None = None,
    ) -> dict[str, Any]:
        if labels is None:
            highest = max((label for row in (*predictions, *references) for label in row), default=0)
            labels = [str(label) for label in range(highest + 1)]
        per_text = confusion.confusion_per_text(predictions, references, labels)  # [texts, labels, labels]
        sizes = per_text.sum((1, 2))  # [texts]
        right = confusion.hits(per_text).sum(1)  # [texts]
        total = per_text.sum(0)  # [labels, labels]
        scores = {
            "accuracy": float(confusion.accuracy(total)),
            "macro_f1": float(confusion.macro_f1(total)),
            "aspects": int(sizes.sum()),
            "texts": int(np.count_nonzero(sizes)),
            "per_label": _per_label(total, labels),
            "confusion_matrix": total.tolist(),
            "accuracy_by_aspect_count": {
                str(size): float(right[sizes == size].mean() / size) for size in np.unique(sizes[sizes > 0])
            },
            "all_correct": float((right == sizes)[sizes > 0].mean()),
        }
        if groups is not None and (verdicts := _group_verdicts(predictions, references, groups)):
            scores["robustness"] = sum(verdicts) / len(verdicts)
        return scores


def classification_scores(
    predictions: LabelIds, references: LabelIds, *, labels: Sequence[str], groups: Groups | None = None
) -> dict[str, Any]:
    """Run `AbsaMetric` on this process's data alone, sharing no file or lock with any other."""
    confusion.check_parallel("predictions", predictions, references)
    # Even in memory, a metric makes a folder in its cache, and the usual cache may be read-only.
    with TemporaryDirectory() as cache:
        metric = AbsaMetric(keep_in_memory=True, cache_dir=cache, seed=0)
        return metric.compute(predictions=predictions, references=references, labels=labels, groups=groups)


def _per_label(total: np.ndarray, labels: Sequence[str]) -> dict[str, dict[str, float]]:
    hits, support = confusion.hits(total), total.sum(1)  # [labels]
    columns = {
        "precision": confusion.ratio(hits, total.sum(0)),
        "recall": confusion.ratio(hits, support),
        "f1": confusion.f1_per_label(total),
        "support": support,
    }
    return {
        label: {name: column[index].item() for name, column in columns.items()}
        for index, label in enumerate(labels)
    }


def _group_verdicts(predictions: LabelIds, references: LabelIds, groups: Groups) -> list[bool]:
    """For each group, whether all of its variants are right."""
    confusion.check_parallel("groups", groups, references)
    verdicts: dict[str, bool] = {}
    for text in zip(predictions, references, groups, strict=True):
        for prediction, reference, group in zip(*text, strict=True):
            if group is not None and reference >= 0:
                verdicts[group] = verdicts.get(group, True) and prediction == reference
    return list(verdicts.values())
