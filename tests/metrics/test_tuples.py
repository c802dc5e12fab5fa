import random

import pytest

from hf_absa import TupleMetric
from hf_absa.core import Aspect, Example
from hf_absa.metrics import tuple_scores

PARTS = {
    "triplets": ("triplet", ["aspect", "opinion", "label"]),
    "quads": ("quad", ["aspect", "topic", "opinion", "label"]),
    "topics": ("topic", ["topic", "label"]),
}
CHOICES = {"aspect": [None, (0, 1), (0, 2)], "opinion": [None, (3, 4)], "topic": "ab", "label": "+-"}


def entry(item):
    start, end = item["aspect"] or (None, None)
    opinions = [{"word": "x", "start": a, "end": b} for a, b in filter(None, [item["opinion"]])]
    return {"start": start, "end": end, "label": item["label"], "topic": item["topic"], "opinions": opinions}


@pytest.mark.parametrize("task", PARTS)
def test_the_scores_match_a_naive_count(task, tmp_path):
    draw, (name, parts) = random.Random(0), PARTS[task]
    predicted, gold = (
        [
            [{key: draw.choice(values) for key, values in CHOICES.items()} for _ in range(draw.randrange(6))]
            for _ in range(60)
        ]
        for _ in range(2)
    )
    right = claimed = wanted = 0
    for texts in zip(predicted, gold, strict=True):
        found, true = [], []
        for kept, items in zip((found, true), texts, strict=True):
            for item in items:
                if [item[part] for part in parts] not in kept:
                    kept.append([item[part] for part in parts])
        right, claimed, wanted = (
            right + sum(item in true for item in found),
            claimed + len(found),
            wanted + len(true),
        )
    precision, recall = right / claimed, right / wanted
    expected = {"f1": 2 * precision * recall / (precision + recall), "precision": precision, "recall": recall}
    predictions, references = ([list(map(entry, items)) for items in side] for side in (predicted, gold))
    scores = TupleMetric(cache_dir=str(tmp_path)).compute(
        predictions=predictions, references=references, task=task
    )
    assert scores == pytest.approx({f"{name}_{key}": value for key, value in expected.items()})


def test_each_opinion_is_a_triplet_and_one_without_a_label_is_not_scored():
    gold = Example("", (Aspect(0, 1, "+", opinions=((2, 3), (4, 5))), Aspect(6, 7, None, opinions=((8, 9),))))
    guess = Example("", (Aspect(0, 1, "+", opinions=((2, 3),)), Aspect(6, 7, "-", opinions=((8, 9),))))
    scores = tuple_scores([guess], [gold], "triplets")
    assert (scores["triplet_precision"], scores["triplet_recall"]) == (1, 0.5)
