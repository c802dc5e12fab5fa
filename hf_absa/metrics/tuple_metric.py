"""The `evaluate` module for triplets, quadruples and topics. Its imports suit `evaluate.load`."""

from collections.abc import Mapping, Sequence
from typing import Any

import datasets
import evaluate

from hf_absa.core import Example
from hf_absa.metrics.tuples import as_aspect, tuple_scores

Entries = Sequence[Sequence[Mapping[str, Any]]]

_INPUTS = """
Args:
    predictions, references: for each text, its entries as the pipeline gives them. Their `start`, `end`,
        `label`, `topic` and `opinions` are read, and a label is a name.
    task: triplets, quads or topics.
Returns:
    The task's F1, precision and recall, as in triplet_f1, from 0 to 1.
"""


class TupleMetric(evaluate.Metric):
    """Micro-F1 over each text's set of tuples."""

    def _info(self) -> evaluate.MetricInfo:
        entries = datasets.List(datasets.Json())
        return evaluate.MetricInfo(
            description="Scores for aspects with their opinions and topics, as found in a text.",
            citation="",
            inputs_description=_INPUTS,
            features=datasets.Features({"predictions": entries, "references": entries}),
        )

    def _compute(
        self, *, predictions: Entries, references: Entries, task: str = "triplets"
    ) -> dict[str, float]:
        predicted, gold = (
            [Example("", tuple(map(as_aspect, entries))) for entries in side]
            for side in (predictions, references)
        )
        return tuple_scores(predicted, gold, task)
