import json
import socket
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import evaluate
import numpy as np
import pytest

from hf_absa.core import POLARITIES, AbsaError
from hf_absa.metrics import AbsaMetric, absa_metric, classification_scores

REFERENCES = [[], [0, 2], [2], [1, -1, 2], [0, 0, 2], [-1]]
PREDICTIONS = [[], [0, 2], [0], [1, 0, 2], [0, 1, 2], [2]]

scores_of = partial(classification_scores, labels=POLARITIES)


def test_scores_match_a_count_by_hand():
    scores = scores_of(PREDICTIONS, REFERENCES)
    assert json.loads(json.dumps(scores, allow_nan=False)) == scores
    assert scores == {
        "accuracy": 6 / 8,
        "macro_f1": pytest.approx((2 / 3 + 2 / 3 + 6 / 7) / 3),
        "aspects": 8,
        "texts": 4,
        "per_label": {
            "negative": {"precision": 2 / 3, "recall": 2 / 3, "f1": 2 / 3, "support": 3},
            "neutral": {"precision": 1 / 2, "recall": 1, "f1": 2 / 3, "support": 1},
            "positive": {"precision": 1, "recall": 3 / 4, "f1": 6 / 7, "support": 4},
        },
        "confusion_matrix": [[2, 1, 0], [0, 1, 0], [1, 0, 3]],
        "accuracy_by_aspect_count": {"1": 0, "2": 1, "3": 2 / 3},
        "all_correct": 2 / 4,
    }


def test_macro_f1_averages_the_labels_that_occur_on_either_side():
    assert scores_of([[0, 2]], [[0, 2]])["macro_f1"] == 1
    assert scores_of([[0, 1]], [[0, 2]])["macro_f1"] == pytest.approx(1 / 3)


def test_padded_arrays_score_like_lists():
    def padded(rows):
        return np.array([row + [-100] * (3 - len(row)) for row in rows])

    assert scores_of(padded(PREDICTIONS), padded(REFERENCES)) == scores_of(PREDICTIONS, REFERENCES)


def test_a_group_counts_only_if_all_of_its_variants_are_right():
    groups = [[], ["a", "b"], ["a"], ["b", "b", None], ["c", None, "c"], ["d"]]
    assert scores_of(PREDICTIONS, REFERENCES, groups=groups)["robustness"] == 2 / 3
    assert "robustness" not in scores_of([[0]], [[0]], groups=[[None]])


def test_batches_add_up(tmp_path):
    metric = AbsaMetric(cache_dir=str(tmp_path))
    metric.add_batch(predictions=PREDICTIONS[:3], references=REFERENCES[:3])
    metric.add_batch(predictions=PREDICTIONS[3:], references=REFERENCES[3:])
    assert metric.compute(labels=POLARITIES) == scores_of(PREDICTIONS, REFERENCES)


def test_evaluate_loads_the_script_without_the_network(tmp_path, monkeypatch):
    attempts = []

    def refuse(*args, **kwargs):
        attempts.append(args)
        raise OSError("The network is off.")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    metric = evaluate.load(absa_metric.__file__, cache_dir=str(tmp_path))
    scores = metric.compute(predictions=PREDICTIONS, references=REFERENCES)
    assert (scores["accuracy"], list(scores["per_label"]), attempts) == (0.75, ["0", "1", "2"], [])


def test_processes_do_not_share_their_data():
    predictions = [[[0] * right + [1] * (4 - right)] for right in range(5)]
    with ProcessPoolExecutor(2) as pool:
        results = pool.map(scores_of, predictions, [[[0] * 4]] * 5)
        assert [scores["accuracy"] for scores in results] == [0, 0.25, 0.5, 0.75, 1]


@pytest.mark.parametrize(
    ("predictions", "references", "groups", "message"),
    [
        ([[0]], [[0], [1]], None, "for 2 texts, received them for 1"),
        ([[0], [0]], [[0], [1, 1]], None, "Text 1 has 2 references but 1 predictions"),
        ([0, 1], [0, 1], None, "must be lists"),
        ([[3]], [[0]], None, "prediction 3"),
        ([[-1]], [[0]], None, "prediction -1"),
        ([[0]], [[3]], None, "reference 3"),
        ([[0]], [[-1]], None, "nothing to score"),
        ([], [], None, "nothing to score"),
        ([[0]], [[0]], [["a", "b"]], "1 references but 2 groups"),
    ],
)
def test_bad_input_is_named(predictions, references, groups, message):
    with pytest.raises(AbsaError, match=message):
        scores_of(predictions, references, groups=groups)
