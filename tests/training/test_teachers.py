import json
import shutil

import numpy as np
import pytest
import torch
from scipy.special import softmax

from hf_absa.core import AbsaError, Aspect, Example
from hf_absa.data.rows import to_dataset
from hf_absa.training.run import run_recipe
from hf_absa.training.sampling import SOFT_LABELS
from hf_absa.training.teachers import with_soft_labels
from tests import tiny


@pytest.fixture
def recipe(encoders, tmp_path):
    data = {"dataset": str(tiny.TRAIN_FILE), "validation_dataset": str(tiny.TRAIN_FILE)}
    model = {"encoder": str(encoders / "wordpiece"), "architecture": "pair"}
    return data | model | {"output_dir": str(tmp_path / "out"), "max_steps": 1}


def edited(checkpoint, folder, **changes):
    shutil.copytree(checkpoint, folder, dirs_exist_ok=True)
    config = folder / "config.json"
    config.write_text(json.dumps(json.loads(config.read_bytes()) | changes))
    return str(folder)


@pytest.mark.parametrize("labels", [["positive", "neutral", "negative"], ["positive", "negative"]])
def test_a_target_is_half_the_label_and_half_the_teachers_mean(checkpoint, load_pipeline, labels):
    mixed = (Aspect(None, None, "positive"), Aspect(15, 19, "negative"), Aspect(4, 7, None))
    examples = [
        Example("Nothing to say.", ()),
        Example("Hot tea, stale cake.", mixed),
        Example("Fine soup.", (Aspect(5, 9, "positive"),)),
    ]
    names = ["pair", "pcb-gcn"]

    def target(text, term, truth):
        answers = [load_pipeline(name)(text, aspects=[term], top_k=None)[0]["scores"] for name in names]
        chances = np.array([[scores[label] for label in labels] for scores in answers])
        mean = (chances / chances.sum(1, keepdims=True)).mean(0)
        return pytest.approx((mean + np.eye(len(labels))[labels.index(truth)]) / 2, abs=1e-4)

    taught = with_soft_labels(
        to_dataset(examples, labels), [str(checkpoint(name)) for name in names], torch.device("cpu")
    )
    assert list(taught[SOFT_LABELS]) == [
        [],
        [None, target("Hot tea, stale cake.", "cake", "negative"), None],
        [target("Fine soup.", "soup", "positive")],
    ]


def test_the_student_learns_its_teachers_doubt(checkpoint, recipe, tmp_path):
    unsure = edited(checkpoint("pair"), tmp_path / "teacher", score_temperature=1e6)
    plan = {"max_steps": 150, "eval_steps": 150, "learning_rate": 5e-3, "dropout": 0.0}
    trainer = run_recipe(recipe | plan | {"teachers": [unsure]})
    output = trainer.predict(trainer.eval_dataset)
    known = output.label_ids >= 0
    of_truth = softmax(output.predictions[known], axis=-1)[np.arange(known.sum()), output.label_ids[known]]
    assert np.median(of_truth) == pytest.approx(1 / 2 + 1 / 6, abs=0.05)
    assert SOFT_LABELS not in trainer.eval_dataset.features


def test_only_a_students_card_says_that_it_was_distilled_and_it_names_no_path(checkpoint, recipe, tmp_path):
    teacher, card = str(checkpoint("pair")), tmp_path / "out" / "README.md"
    run_recipe(recipe)
    assert "distilled" not in card.read_text("utf-8")
    run_recipe(recipe | {"teachers": [teacher], "overwrite": True})
    assert "It was distilled from other models" in card.read_text("utf-8")
    assert teacher not in card.read_text("utf-8")


def test_a_teacher_without_one_of_the_labels_is_refused(checkpoint, recipe):
    with pytest.raises(AbsaError, match=r"label 'meh', and the teacher .* only negative"):
        run_recipe(recipe | {"teachers": [str(checkpoint("pair"))], "label_map": {"neutral": "meh"}})


def test_a_student_inherits_the_taught_texts_and_is_not_replaced_under_a_changed_teacher(
    checkpoint, recipe, tmp_path
):
    recipe["teachers"] = [edited(checkpoint("pair"), tmp_path / "teacher", taught_texts=["0a1b"])]
    assert run_recipe(recipe).model.config.taught_texts == ["0a1b"]
    run_recipe(recipe)
    edited(checkpoint("pair"), tmp_path / "teacher", score_temperature=3.0)
    with pytest.raises(AbsaError, match="overwrite"):
        run_recipe(recipe)
