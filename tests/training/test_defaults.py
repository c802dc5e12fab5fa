"""What a run does when it is not told."""

import pytest
import torch
from datasets import Dataset, DatasetDict
from huggingface_hub import ModelCard
from transformers import AutoConfig, TrainingArguments

from hf_absa import AbsaError, YoroTrainer, load_absa
from hf_absa.data import BENCHMARKS
from hf_absa.training.arguments import RunFacts, with_defaults
from hf_absa.training.recipe import RunOptions
from hf_absa.training.run import run_recipe
from hf_absa.training.run_data import load_data
from tests import tiny
from tests.training.test_trainer import table, trainer_for


@pytest.fixture
def recipe(encoders, tmp_path):
    start = {"encoder": str(encoders / "wordpiece"), "dataset": str(tiny.TRAIN_FILE)}
    return start | {"output_dir": str(tmp_path / "out"), "max_steps": 2, "disable_tqdm": True}


@pytest.mark.parametrize(
    ("accuracies", "args", "kept"),
    [
        ([0.1, 0.9, 0.2], {}, 1),
        ([0.1, 0.85, 0.8], {}, 2),
        ([0.1, 0.85, 0.8], {"metric_for_best_model": "accuracy"}, 1),
    ],
)
def test_an_earlier_checkpoint_must_be_better_by_more_than_chance(encoders, tmp_path, accuracies, args, kept):
    model, processor = tiny.build(encoders, "pair")
    data, weights = load_absa(tiny.TRAIN_FILE)["train"], []

    def scores(_):
        weights.append(model.classifier.weight.clone())
        return {"accuracy": accuracies[len(weights) - 1]}

    args = TrainingArguments(str(tmp_path), use_cpu=True, **args)
    YoroTrainer(model, args, None, data, data, processor, compute_metrics=scores).train()
    assert [torch.equal(model.classifier.weight, weight) for weight in weights].index(True) == kept
    assert args.eval_strategy == "no"


@pytest.mark.parametrize(
    ("flags", "expected"), [({}, True), ({"patience": 2}, False), ({"load_best_model_at_end": True}, False)]
)
def test_the_command_prefers_the_final_weights_unless_told(recipe, flags, expected):
    assert run_recipe(recipe | flags | {"architecture": "pair"}).prefers_final_weights is expected


def test_refit_trains_on_every_text(recipe):
    trainer = run_recipe(recipe | {"refit": True})
    assert trainer.train_dataset["text"][:] == tiny.TEXTS and trainer.eval_dataset is None
    with pytest.raises(AbsaError, match="needs validation texts"):
        run_recipe(recipe | {"refit": True, "patience": 1, "overwrite": True})


@pytest.mark.parametrize(
    ("name", "splits"), [("rest15", {"train": 1315}), ("mams", {"train": 4297, "validation": 500})]
)
def test_refit_takes_back_only_what_was_held_out(public_data, name, splits):
    data = load_data(RunOptions(dataset=name, refit=True), {}, seed=0)
    assert ("validation" in BENCHMARKS[name].files) == ("validation" in splits)
    assert {split: len(rows) for split, rows in data.items() if split != "test"} == splits


def test_tuple_tasks_start_balanced(recipe):
    trainer = run_recipe(
        recipe | {"task": "quads", "dataset": str(tiny.OPINIONS_FILE), "extraction_weight": 3.0}
    )
    config = trainer.model.config
    assert (config.topics_weight, config.extraction_weight, trainer.head_learning_rate) == (0.3, 3.0, 1e-3)
    assert "quad_f1" in trainer.card_scores["validation"]
    config.encoder_config.hidden_size = 768
    facts = RunFacts(train_texts=900, validation_texts=100, has_new_tuple_heads=True)
    assert with_defaults({}, config, facts)["learning_rate"] == 1.2e-4


@pytest.mark.parametrize(
    ("labels", "flags", "expected"),
    [
        (["negative", "positive"], {}, ["negative", "neutral", "positive"]),
        (["negative", "positive"], {"task": "aspects"}, ["negative", "neutral", "positive"]),
        (["dislike", "like"], {}, ["dislike", "like"]),
    ],
)
def test_fine_tuning_keeps_the_labels_where_the_datas_are_among_them(
    recipe, checkpoint, labels, flags, expected
):
    rows = load_absa(table(labels * 3))["train"]
    tuning = recipe | flags | {"encoder": None, "model": str(checkpoint("yoro"))}
    run_recipe(tuning, DatasetDict(train=rows, validation=rows))
    assert AutoConfig.from_pretrained(recipe["output_dir"]).labels == expected


@pytest.mark.parametrize(("texts", "is_reported"), [(1, False), (48, True)])
def test_a_card_gives_no_score_from_a_handful_of_texts(encoders, tmp_path, texts, is_reported):
    validation = load_absa(tiny.TRAIN_FILE)["train"].select(range(texts))
    trainer = trainer_for(encoders, tmp_path, eval_dataset=validation)
    trainer.train()
    trainer.save_model()
    card = ModelCard.load(tmp_path / "README.md")
    assert bool(card.data.eval_results) == ("| validation | accuracy |" in card.text) == is_reported
    assert ("come from 48 texts" if is_reported else "It was not measured") in card.text


def test_a_models_languages_are_saved_in_its_config(recipe, checkpoint, tmp_path):
    assert AutoConfig.from_pretrained(checkpoint("pair")).languages == ["en"]
    text = "La comida estaba fría y el camarero no vino a la mesa {}."
    spanish = [
        {"text": text.format(n), "term": "comida", "label": ["negative", "neutral"][n % 2]} for n in range(6)
    ]
    rows = load_absa(Dataset.from_list(spanish))["train"]
    tuning = recipe | {"encoder": None, "model": str(checkpoint("pair")), "overwrite": True}
    for flags, expected in (({}, ["en", "es"]), ({"languages": ["pt"]}, ["pt"])):
        run_recipe(tuning | flags, DatasetDict(train=rows, validation=rows))
        assert AutoConfig.from_pretrained(tmp_path / "out").languages == expected
        assert ModelCard.load(tmp_path / "out/README.md").data.language == expected
