import json
import random

import pytest

from hf_absa.core import Aspect, Example
from hf_absa.training.augmentation import join_clauses, split_clauses
from hf_absa.training.run import run_recipe


def test_joined_clauses_keep_their_aspects():
    clauses = [
        Example("Tea was fine.", (Aspect(0, 3, "positive"),)),
        Example("The cake was dry!", (Aspect(4, 8, "negative"),)),
    ]
    joined = join_clauses(clauses, 10, random.Random(0))
    assert len(joined) == 10
    for example in joined:
        pairs = {(example.text[a.start : a.end].lower(), a.label) for a in example.aspects}
        assert pairs == {("tea", "positive"), ("cake", "negative")}


def test_a_text_of_mixed_labels_is_cut_between_its_aspects():
    text = "Fine tea, But the fish but no chips was cold; oh well"
    clauses = split_clauses(Example(text, (Aspect(5, 8, "positive"), Aspect(18, 35, "negative"))))
    assert [(c.text, [c.text[a.start : a.end] for a in c.aspects]) for c in clauses] == [
        ("Fine tea", ["tea"]),
        ("the fish but no chips was cold", ["fish but no chips"]),
        ("oh well", []),
    ]


@pytest.mark.parametrize(("link", "texts"), [("but", 15), ("with", 10)])
def test_data_whose_every_text_is_mixed_gains_texts_or_a_warning(encoders, tmp_path, caplog, link, texts):
    rows = [
        {"text": f"Good tea {link} bad cake {number}", "term": term, "label": label}
        for number in range(10)
        for term, label in (("tea", "positive"), ("cake", "negative"))
    ]
    file = tmp_path / "mixed.jsonl"
    file.write_text("\n".join(map(json.dumps, rows)))
    recipe = {"encoder": str(encoders / "wordpiece"), "dataset": str(file), "validation_dataset": str(file)}
    trainer = run_recipe(recipe | {"output_dir": str(tmp_path / "out"), "max_steps": 1, "join_clauses": 0.5})
    assert len(trainer.train_dataset) == texts
    assert ("made 0 of 5 texts" in caplog.text) == (texts == 10)
