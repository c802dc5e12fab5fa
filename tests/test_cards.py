import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import ModelCard
from markdown_it import MarkdownIt

from hf_absa.cards import CardFacts, write_model_card
from hf_absa.core import POLARITIES

BARE = CardFacts("someone/reviews", "yoro", POLARITIES)
FULL = replace(
    BARE,
    base_model="google-bert/bert-base-uncased",
    parser="en_core_web_sm",
    data_name="MAMS",
    data_credit="Jiang et al. 2019",
    data_terms="Apache-2.0, see https://example.org/data/terms",
    settings={"learning_rate": 2e-5, "relations": ("inter", "opinion")},
    scores={"validation": {"accuracy": 0.8}, "test": {"accuracy": 0.75, "macro_f1": np.float32(0.5)}},
    license="apache-2.0",
    language="en",
    tags=["restaurants"],
)


@pytest.fixture
def card_of(tmp_path):
    return lambda facts: ModelCard.load(write_model_card(tmp_path / "card", facts))


def blocks(card):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(card.text)


def inlines(card):
    return [child for block in blocks(card) for child in block.children or ()]


def shown(card):
    """Each run of text, as a reader sees it."""
    return [token.content for token in inlines(card) if token.type == "text"]


def test_the_run_reaches_the_metadata(card_of):
    data = card_of(FULL).data
    assert (data.base_model, data.license, data.language) == (FULL.base_model, "apache-2.0", ["en"])
    assert {"yoro", "restaurants"} <= set(data.tags)
    assert [(r.dataset_name, r.dataset_split, r.metric_type, r.metric_value) for r in data.eval_results] == [
        ("MAMS", "validation", "accuracy", 0.8),
        ("MAMS", "test", "accuracy", 0.75),
        ("MAMS", "test", "macro_f1", 0.5),
    ]


def test_the_run_reaches_the_text(card_of):
    assert {
        "negative, neutral, positive",
        FULL.base_model,
        FULL.parser,
        "Credit: Jiang et al. 2019",
        f"Terms: {FULL.data_terms}",
        "0.75",
        "2e-05",
        '["inter", "opinion"]',
    } <= set(shown(card_of(FULL)))


def test_what_is_unknown_is_not_claimed(card_of):
    card = card_of(replace(BARE, scores={"test": {"accuracy": float("nan"), "per_label": {"neutral": 1}}}))
    assert not {"base_model", "license", "language", "model-index"} & set(card.data.to_dict())
    assert "No scores were recorded" in card.text
    assert not re.search("None|null|Parser|Settings", card.text)


@pytest.mark.parametrize(
    ("architecture", "phrase"),
    [
        ("yoro", "is YORO-CorrGCN"),
        ("pcb-gcn", "reconstructed"),
        ("pair", "sentence-pair baseline"),
        ("novel", "architecture is novel"),
    ],
)
def test_the_architecture_picks_the_template(card_of, architecture, phrase):
    text = card_of(replace(BARE, architecture=architecture)).text
    assert phrase in text
    assert "You Only Read Once" in text and "doi:10.19734" in text


@pytest.mark.parametrize(
    "text", ["<b>bold</b> & *starred*", "a | b\n---\n# c", '```\n[link](x) "quoted"', "{{ 6 * 7 }} {% raw %}"]
)
def test_users_text_stays_text(card_of, text):
    def filled_with(value):
        names = ("name", "base_model", "parser", "data_name", "data_credit", "data_terms", "license")
        tables = {"labels": [value], "settings": {value: value}, "scores": {value: {value: 0.5}}}
        return card_of(replace(FULL, **dict.fromkeys(names, value), **tables))

    plain, card = filled_with("PLAIN"), filled_with(text)
    line = " ".join(text.split())
    assert [token.type for token in blocks(card)] == [token.type for token in blocks(plain)]
    assert shown(card) == [run.replace("PLAIN", line) for run in shown(plain)]
    assert card.data.model_name == line
    assert line in compile(usage_example(card), "README.md", "exec").co_consts


@pytest.mark.parametrize("folder", ["/home/ada/", "/home/ada/My Files/", "~/ada/", "C:\\Users\\ada\\"])
def test_local_paths_are_cut_to_their_last_name(card_of, folder):
    facts = replace(
        FULL,
        name=f"{folder}out",
        base_model=f"{folder}encoder",
        parser=f"benepar:{folder}trees",
        data_name=f"{folder}a.jsonl, {folder}b.jsonl",
        settings={"lexicon": Path(f"{folder}words"), "files": {"train": [f"{folder}c.csv"]}},
    )
    card = card_of(facts)
    assert not re.search(r"\bada\b|home|Users|Files", card.content)
    assert {"out", "encoder", "benepar:trees", "Name: a.jsonl, b.jsonl", "words"} <= set(shown(card))
    assert card.data.base_model is None


def test_a_relative_folder_is_not_taken_for_a_hub_id(card_of, tmp_path, monkeypatch):
    (tmp_path / "runs" / "first").mkdir(parents=True)
    monkeypatch.chdir(tmp_path)
    assert card_of(replace(BARE, base_model="runs/first")).data.base_model is None


def usage_example(card):
    (code,) = [block.content for block in blocks(card) if block.info == "python"]
    return code


def test_only_a_model_that_extracts_is_called_without_aspects(card_of):
    assert "absa(text)" in usage_example(card_of(replace(BARE, extracts=True)))
    assert "absa(text)" not in usage_example(card_of(BARE))


def test_the_usage_example_runs(card_of, one_pass_checkpoint, monkeypatch, capsys):
    checkpoint = Path(one_pass_checkpoint)
    monkeypatch.chdir(checkpoint.parent)
    exec(usage_example(card_of(replace(BARE, name=str(checkpoint)))), {})
    rows = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert [row[:3] for row in rows] == [["food", "6", "10"], ["service", "19", "26"]]
    assert all(row[3] in POLARITIES for row in rows)
