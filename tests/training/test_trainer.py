import json

import pytest
import torch
from datasets import Dataset
from transformers import TrainerCallback, pipeline

from hf_absa import AbsaError, YoroTrainer, load_absa
from hf_absa.training.sampling import FILLER, GlobalBatchSampler
from tests import tiny


def trainer_for(encoders, folder, data=tiny.TRAIN_FILE, args=None, **options):
    model, processor = tiny.build(encoders, "yoro")
    train = load_absa(data, processor)["train"]
    args = tiny.arguments(folder, **{"max_steps": 4} | (args or {}))
    return YoroTrainer(model, args, processing_class=processor, train_dataset=train, **options)


def table(labels):
    return Dataset.from_list(
        [{"text": f"Visit {n} had tea", "term": "tea", "label": label} for n, label in enumerate(labels)]
    )


def test_cudnn_attention_is_off_only_while_training(encoders, tmp_path):
    seen = []

    class Watcher(TrainerCallback):
        def on_step_end(self, *args, **parts):
            seen.append(torch.backends.cuda.cudnn_sdp_enabled())

    trainer_for(encoders, tmp_path, callbacks=[Watcher()]).train()
    assert seen == [False] * 4 and torch.backends.cuda.cudnn_sdp_enabled()


def test_each_term_is_logged_and_they_add_up(encoders, tmp_path):
    trainer = trainer_for(encoders, tmp_path, args={"logging_steps": 1})
    trainer.train()
    log = trainer.state.log_history[0]
    terms = (
        log["aspect_loss"] + log["opinion_loss"] + 0.5 * log["contrastive_loss"] + 1e-4 * log["penalty_loss"]
    )
    assert log["loss"] == pytest.approx(terms, abs=1e-3)


def test_the_temperature_is_fitted_and_saved(encoders, tmp_path):
    # These sentences all have the wrong label, so any confidence is too much.
    wrong = [{"text": text, "term": "food", "label": "neutral"} for text in tiny.TEXTS if "food" in text] * 20
    validation = load_absa(Dataset.from_list(wrong))["train"]
    trainer = trainer_for(encoders, tmp_path, args={"max_steps": 40}, eval_dataset=validation)
    trainer.train()
    trainer.save_model()
    assert json.loads((tmp_path / "config.json").read_bytes())["score_temperature"] > 1.2


@pytest.mark.parametrize(
    "labels", [["negative", "positive"], ["1", "2", "3", "4", "5"], ["dislike", "like", "meh"]]
)
def test_labels_come_from_the_data(encoders, tmp_path, labels):
    trainer = trainer_for(encoders, tmp_path, table(labels * 3))
    trainer.train()
    trainer.save_model()
    absa = pipeline("aspect-sentiment", model=str(tmp_path))
    assert (
        sorted(absa.model.config.id2label.values())
        == sorted(absa("Fine tea", ["tea"], top_k=None)[0]["scores"])
        == labels
    )


def test_labels_that_stay_keep_their_weights(encoders):
    model, _ = tiny.build(encoders, "yoro")
    positive = model.classifier.weight[2].clone()
    model.set_labels(["positive", "mixed"])
    assert torch.equal(model.classifier.weight[0], positive)


def test_evaluation_matches_labels_by_name(encoders, tmp_path):
    trainer = trainer_for(encoders, tmp_path)
    assert trainer.predict(load_absa(table(["positive", "negative"]))["train"]).label_ids.tolist() == [
        [2],
        [0],
    ]
    with pytest.raises(AbsaError, match="the label 'sarcastic'"):
        trainer.predict(load_absa(table(["positive", "sarcastic"]))["train"])


def test_predict_keeps_the_order_when_grouping_by_length(encoders, tmp_path):
    trainer = trainer_for(encoders, tmp_path, args={"train_sampling_strategy": "group_by_length"})
    counts = (trainer.predict(trainer.train_dataset).label_ids >= 0).sum(1).tolist()
    assert counts == [len(row["aspects"]) for row in tiny.ROWS]


def test_each_part_has_its_learning_rate(encoders, tmp_path):
    trainer = trainer_for(encoders, tmp_path, args={"learning_rate": 1e-4}, layer_decay=0.5)
    rates = {
        weight: group["lr"] for group in trainer.create_optimizer().param_groups for weight in group["params"]
    }
    encoder = trainer.model.encoder
    parts = (
        encoder.embeddings.word_embeddings,
        encoder.encoder.layer[0].output.dense,
        trainer.model.classifier,
    )
    assert [rates[part.weight] for part in parts] == [5e-5, 1e-4, 5e-4]
    assert len(rates) == len(list(trainer.model.parameters()))


def test_the_average_of_the_weights_is_what_is_kept(encoders, tmp_path):
    live = []

    class Watch(TrainerCallback):
        def on_step_end(self, args, state, control, model, **kwargs):
            live.append(model.classifier.weight.detach().clone())

    trainer = trainer_for(
        encoders, tmp_path, args={"max_steps": 12}, weight_averaging=1.0, callbacks=[Watch()]
    )
    trainer.train()
    torch.testing.assert_close(trainer.model.classifier.weight, (live[3] + live[7] + live[11]) / 3)


def test_an_edited_row_is_not_read_through_its_old_graph(encoders, tmp_path):
    trainer = trainer_for(encoders, tmp_path)
    edited = trainer.train_dataset.select([1]).map(
        lambda _: {"text": "The soup was good and the bread was fresh."}
    )
    fresh = edited.remove_columns(["segments", "graph_settings"])
    assert (trainer.predict(edited).predictions == trainer.predict(fresh).predictions).all()


def test_each_epoch_has_every_row_once_in_batches_of_like_length():
    lengths, epochs = [number % 2 * 100 for number in range(37)], iter([0, 1, 0])
    sampler = GlobalBatchSampler(lengths, batch_size=4, seed=0, epoch=lambda: next(epochs))
    first, second, again = ([*iter(sampler)] for _ in range(3))
    assert sorted(first) == [FILLER] * 3 + list(range(37))
    assert again == first != second
    mixed = [{lengths[row] for row in first[start : start + 4] if row != FILLER} for start in range(0, 40, 4)]
    assert sum(len(kinds) > 1 for kinds in mixed) <= 1


def test_adams_l2_term_reaches_every_weight(encoders, tmp_path):
    model, processor = tiny.build(encoders, "yoro")
    args = tiny.arguments(tmp_path, weight_decay=0.5)
    optimizer = YoroTrainer(model, args, processing_class=processor, adam_l2=1e-4).create_optimizer()
    groups = optimizer.param_groups
    assert {group["weight_decay"] for group in groups} == {1e-4}
    assert type(optimizer) is torch.optim.Adam
    assert sum(len(group["params"]) for group in groups) == len(list(model.parameters()))


def test_a_label_may_be_a_teachers_distribution(encoders, tmp_path):
    soft = {
        "text": "Hot tea",
        "aspects": [{"start": 4, "end": 7, "label": {"positive": 0.7, "neutral": 0.3}}],
    }
    hard = {"text": "Stale bread", "aspects": [{"start": 6, "end": 11, "label": "negative"}]}
    model, processor = tiny.build(encoders, "pair")
    args = tiny.arguments(tmp_path, max_steps=150)
    trainer = YoroTrainer(model, args, processing_class=processor, train_dataset=[soft, hard])
    trainer.train()
    learned = torch.tensor(trainer.predict([soft, hard]).predictions[:, 0]).softmax(-1)
    torch.testing.assert_close(learned, torch.tensor([[0, 0.3, 0.7], [1, 0, 0]]), atol=0.03, rtol=0)


def test_metrics_of_ones_own_leave_calibration_its_logits(encoders, tmp_path):
    own = {
        "preprocess_logits_for_metrics": lambda logits, _: logits.argmax(-1),
        "compute_metrics": lambda _: {},
    }
    trainer = trainer_for(encoders, tmp_path, eval_dataset=load_absa(tiny.TRAIN_FILE)["train"], **own)
    trainer.train()
    assert 0 < trainer.card_scores["validation"]["accuracy"] < 1


def test_a_collator_of_ones_own_needs_a_processor_that_makes_the_heads_targets(encoders, tmp_path):
    model, fitted = tiny.build(encoders, "one-pass")
    plain = tiny.build(encoders, "yoro")[1]
    YoroTrainer(model, tiny.arguments(tmp_path), list, processing_class=fitted)
    with pytest.raises(AbsaError, match="for_model"):
        YoroTrainer(model, tiny.arguments(tmp_path), list, processing_class=plain)
