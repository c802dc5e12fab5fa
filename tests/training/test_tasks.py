"""Training for triplets, quadruples and topics, and on corpora that mark different things."""

import json

import pytest
import torch
from datasets import Dataset
from transformers import pipeline

from hf_absa import AbsaCollator, AbsaError, YoroConfig, load_absa
from hf_absa.cli import main
from hf_absa.data.mixing import mix
from hf_absa.models.architectures import find_architecture
from hf_absa.models.heads.pairs import PairTable
from hf_absa.text.segmentation import segment_text
from hf_absa.training.marks import batch_topics
from hf_absa.training.run import run_recipe
from hf_absa.training.tasks import with_task_settings
from tests import tiny

QUICK = {"max_steps": 2, "disable_tqdm": True}
SOUP = {"start": 4, "end": 8, "label": 2, "topic": "food", "opinions": [{"start": 13, "end": 18}]}


def row(*marks, aspects=(SOUP,), topics=("food", "price"), text="The soup was tasty but cold."):
    return {"text": text, "aspects": list(aspects), "marks": list(marks), "source_topics": list(topics)}


def link_gradients(encoders, item):
    model, processor = tiny.build(encoders, "all-heads")
    output = model(**AbsaCollator(processor)([item]))
    [gradient] = torch.autograd.grad(output.loss, output.heads[PairTable].links)
    return gradient[0]


def test_a_missing_mark_is_a_no_only_where_its_source_marks_all(encoders):
    everything = link_gradients(encoders, row("aspects", "opinions", "implicit"))
    assert everything[1, 1] < 0 < everything[0, 1]
    assert not link_gradients(encoders, row("aspects", "opinions"))[0].any()
    assert link_gradients(encoders, row("aspects")).nonzero().tolist() == [[1, 1]]


def test_another_sources_topics_are_not_taught_as_absent(encoders):
    _, processor = tiny.build(encoders, "all-heads")
    batch = AbsaCollator(processor)([row("topics"), row("topics", aspects=[], topics=["battery"])])
    assert batch["topics_targets"].tolist() == [[0, 1, 1], [1, 0, 0]]


def test_of_many_topics_a_batch_takes_its_own_and_some_others():
    topics = batch_topics([row("topics", topics=["food", *map(str, range(200))])])
    assert "food" in topics
    assert len(topics) == 32


def test_a_topic_with_no_place_teaches_nothing_in_a_text_of_several_passages(encoders):
    _, processor = tiny.build(encoders, "all-heads")
    alone = {"start": None, "end": None, "label": 0, "topic": "price", "opinions": []}
    batch = AbsaCollator(processor)([row("topics", "implicit", aspects=[alone], text="It was so. " * 20)])
    assert batch["topics_targets"].tolist() == [[1, 0]] * 20
    assert (batch["marked_labels_targets"] < 0).all()


def test_neighbouring_sentences_share_a_passage_and_each_is_read_once():
    text = " ".join(["I tried the sauna. It was filthy."] * 20)
    segments = segment_text(text, [], whole_words=64, window_words=128, context_words=64)
    assert " ".join(segment.text for segment in segments) == text
    assert [segment.text.count("filthy") for segment in segments] == [7, 7, 6]


@pytest.mark.parametrize(("reviews", "expected"), [(0, (0, 0)), (1, (0, 0)), (4, (64, 64))])
def test_only_a_model_that_meets_whole_reviews_reads_passages(reviews, expected, encoders, tmp_path):
    ends = [" We loved it."] * reviews + [""] * (10 - reviews)
    rows = (
        f"Soup {n} was tasty.{end},Soup,tasty,{'positive' if n % 2 else 'negative'}"
        for n, end in enumerate(ends)
    )
    (file := tmp_path / "soups.csv").write_text("\n".join(["text,aspect,opinion,label", *rows]))
    recipe = {"encoder": str(encoders / "wordpiece"), "dataset": str(file), "task": "triplets"}
    settings = run_recipe(recipe | QUICK | {"output_dir": str(tmp_path / "out")}).processing_class.settings
    assert (settings.whole_text_words, settings.context_words) == expected


def test_mixed_rows_say_what_their_own_source_marks_and_spare_the_held_out_texts():
    opinions, plain = load_absa(tiny.OPINIONS_FILE), load_absa(tiny.TRAIN_FILE)
    opinions["test"] = plain["train"].select([0]).map(lambda item: {"text": item["text"].upper()})
    mixed = mix(opinions, [plain])["train"]
    assert len(mixed) == len(opinions["train"]) + len(plain["train"]) - 1
    assert (len(mixed[0]["marks"]), mixed[-1]["marks"]) == (4, ["aspects"])


def test_a_checkpoint_gains_heads_keeps_its_weights_and_trains_on_a_mixture(one_pass_checkpoint, tmp_path):
    recipe = {"model": str(one_pass_checkpoint), "dataset": str(tiny.OPINIONS_FILE), "task": "quads"}
    recipe |= {"more_datasets": [str(tiny.TRAIN_FILE)], "adversarial_radius": 0.1, "learning_rate": 0.0}
    trainer = run_recipe(recipe | QUICK | {"output_dir": str(tmp_path)})
    old, new = (
        pipeline("aspect-sentiment", model=str(path)).model for path in (one_pass_checkpoint, tmp_path)
    )
    assert torch.allclose(old.extraction_head.weight, new.extraction_head.weight)
    assert (new.config.topics, new.config.finds_implicit) == (["food", "overall", "price", "service"], True)
    assert trainer.args.metric_for_best_model == "quad_f1"


def test_topics_are_learned_with_no_aspect_at_all(encoders, tmp_path, capsys):
    lines = ["text,topic,label", "The soup was cold.,food,negative", "Lovely staff.,service,positive"]
    lines += ["Great food but slow staff.,food,positive", "Great food but slow staff.,service,negative"]
    (data := tmp_path / "topics.csv").write_text("\n".join(lines))
    recipe = {"encoder": str(encoders / "wordpiece"), "dataset": str(data), "validation_dataset": str(data)}
    recipe |= {"task": "topics", "max_steps": 120, "eval_steps": 120, "learning_rate": 5e-3, "dropout": 0.0}
    run_recipe(QUICK | recipe | {"output_dir": str(tmp_path / "model")})
    capsys.readouterr()
    assert main(["evaluate", f"--model={tmp_path / 'model'}", f"--dataset={data}", "--task=topics"]) == 0
    assert json.loads(capsys.readouterr().out) == {"topic_f1": 1, "topic_precision": 1, "topic_recall": 1}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--task=triplets"], "needs data that marks opinions"),
        (["--task=aspects", "--architecture=pair"], "needs --architecture yoro"),
        (["--task=aspects", "--partly_marked"], "marks only some"),
        (["--task=pairs"], "Expected a task among"),
    ],
)
def test_a_task_that_cannot_be_trained_is_refused(encoders, tmp_path, capsys, flags, message):
    start = ["train", f"--encoder={encoders / 'wordpiece'}", f"--dataset={tiny.TRAIN_FILE}"]
    assert main([*start, f"--output_dir={tmp_path}", *flags]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("architecture", ["yoro", "pcb-gcn", "pair"])
def test_labels_are_learned_from_texts_that_are_marked_in_part(encoders, tmp_path, architecture):
    recipe = {"architecture": architecture, "encoder": str(encoders / "wordpiece"), "partly_marked": True}
    trainer = run_recipe(QUICK | recipe | {"dataset": str(tiny.TRAIN_FILE), "output_dir": str(tmp_path)})
    assert trainer.state.global_step == QUICK["max_steps"]


def test_labels_are_not_learned_from_texts_that_name_no_aspect():
    train = Dataset.from_list([row("topics", aspects=[SOUP | {"start": None, "end": None}])])
    with pytest.raises(AbsaError, match="marks none"):
        with_task_settings({}, find_architecture("yoro"), None, train)


def test_a_source_that_marks_some_phrases_teaches_their_pairs_and_not_where_they_end(encoders):
    wine = SOUP | {"start": 0, "end": 3, "opinions": [{"start": 23, "end": 27}]}
    item = row("topics", aspects=[SOUP, wine])
    assert link_gradients(encoders, item)[1:3, 1:3].sign().tolist() == [[-1, 1], [1, -1]]
    batch = AbsaCollator(tiny.build(encoders, "all-heads")[1])([item])
    assert (batch["phrases_targets"][..., 0] == -100).all()


def test_open_topics_hold_the_names_embeddings_while_the_encoder_learns(encoders, tmp_path):
    def likeness(open_topics):
        recipe = {"task": "quads", "encoder": str(encoders / "wordpiece"), "dataset": str(tiny.OPINIONS_FILE)}
        plan = {"max_steps": 40, "learning_rate": 5e-3, "eval_strategy": "no", "open_topics": open_topics}
        trainer = run_recipe(QUICK | recipe | plan | {"output_dir": str(tmp_path / str(open_topics))})
        names = trainer.processing_class.encode_topics(trainer.model.config.topics)
        models = trainer.model.cpu(), type(trainer.model).from_encoder(recipe["encoder"])
        return torch.cosine_similarity(*(model.eval().embed_topics(**names) for model in models)).mean()

    assert likeness(True) > 0.9 > likeness(False)


def test_encoder_dropout_replaces_the_encoders_rates_and_not_the_heads(encoders, tmp_path):
    recipe = {"task": "quads", "encoder": str(encoders / "wordpiece"), "dataset": str(tiny.OPINIONS_FILE)}
    model = run_recipe(QUICK | recipe | {"encoder_dropout": 0.0, "output_dir": str(tmp_path)}).model
    assert {part.p for part in model.encoder.modules() if isinstance(part, torch.nn.Dropout)} == {0}
    assert model.dropout.p == 0.3


@pytest.mark.parametrize("task", ["polarity", "aspects"])
def test_naming_a_head_adds_it_to_a_checkpoints_own(task):
    config, data = YoroConfig(heads=["syntax", "topics"]), Dataset.from_list([row("aspects")])
    settings = with_task_settings(
        {"task": task, "heads": ["intents"]}, find_architecture("yoro"), config, data
    )
    assert {"syntax", "topics", "intents"} <= set(settings["heads"])
