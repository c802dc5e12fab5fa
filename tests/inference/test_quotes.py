"""Quotes, intents, rivals and questions, from a tiny model that knows its few reviews by heart."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from starter.marked import read_results
from starter.quoted import quoted_example
from transformers import pipeline

from hf_absa import AbsaError, YoroTrainer
from hf_absa.core import POLARITIES, Query
from hf_absa.data.rows import example_from_row, to_dataset
from hf_absa.models.heads.cells import Cells
from hf_absa.models.heads.pairs import PairTable
from hf_absa.models.heads.quote_spans import Pointers, choose_quotes
from hf_absa.models.heads.quotes import with_fellow_subjects
from tests import tiny

TOPICS = ["food", "price", "overall", "parking"]
FRIES = "The fries were cold. Please sell salads. Burger Barn is cheaper, so I will not be back."
STORY = "We ordered a curry and a burger. The curry was hot and tasty."
LABELLED = {
    (FRIES, None): [
        "-|food|The [fries] were {cold}|food served cold",
        "-?|food|{Please sell} [salads]|add salads",
        "-|price|<Burger Barn> is {cheaper}|cheaper elsewhere",
        "-!|overall|I {will not be back}|*",
    ],
    (STORY, None): ["+|food|The [curry] was {hot} and {tasty}|tasty food"],
    ("We came on a Friday.", None): [],
    ("Parking", "What did you dislike?"): ["-|parking|[Parking]|*"],
    ("Parking", "What did you like?"): ["+|parking|[Parking]|*"],
    ("Food 👎", None): ["-|food|[Food] {👎}|*"],
    ("Food 👍", None): ["+|food|[Food] {👍}|*"],
}
EXAMPLES = [
    quoted_example(text, map(vars, read_results(lines, text, TOPICS)), TOPICS, question)
    for (text, question), lines in LABELLED.items()
]


@pytest.fixture(scope="module")
def absa(made_once, encoders):
    def train(folder):
        model, processor = tiny.build(encoders, "all-heads", open_topics=True, finds_implicit=True)
        args = tiny.arguments(folder, max_steps=200)
        trainer = YoroTrainer(
            model, args, processing_class=processor, train_dataset=to_dataset(EXAMPLES, POLARITIES)
        )
        trainer.train()
        trainer.save_model()

    return pipeline("aspect-sentiment", model=str(made_once("trained-quotes", train)), device="cpu")


def test_rows_keep_every_field():
    assert [example_from_row(row, POLARITIES) for row in to_dataset(EXAMPLES, POLARITIES)] == EXAMPLES


def test_each_opinion_has_its_quote_intent_and_rival(absa):
    found = absa(FRIES, topics=TOPICS, quotes=True, intents=True)
    assert [(e["topic"], e["label"], e["quote"], e["intent"], e["rival"]) for e in found] == [
        ("food", "negative", "The fries were cold", None, None),
        ("food", "negative", "Please sell salads", "request", None),
        ("price", "negative", "Burger Barn is cheaper", None, "Burger Barn"),
        ("overall", "negative", "I will not be back", "leaving", None),
    ]
    assert all(FRIES[e["quote_start"] : e["quote_end"]] == e["quote"] for e in found)


def test_the_keywords_add_keys_and_change_nothing_else(absa):
    for keywords in ({}, {"topics": TOPICS}, {"aspects": ["fries", "noodles"]}, {"per_opinion": True}):
        plain, full = absa(FRIES, **keywords), absa(FRIES, **keywords, quotes=True, intents=True)
        added = ["quote", "quote_start", "quote_end", "intent", "rival"]
        assert [list(entry) for entry in full] == [[*entry, *added] for entry in plain]
        assert [{key: entry[key] for key in plain[0]} for entry in full] == plain


@pytest.mark.parametrize(
    ("topics", "expected"),
    [
        (["COLD", "fries and dips", "parking", "the"], [0.75, 0.25, 0.5, 0.5]),
        (["fries and dips", "parking"], [0.5, 0.5]),
    ],
)
def test_a_topic_that_the_quote_names_beats_one_that_it_names_in_part(absa, monkeypatch, topics, expected):
    monkeypatch.setattr(absa.model.config, "topic_calibration", [0.0, 0.0])
    monkeypatch.setattr(absa.model.config, "named_topic_offset", float(np.log(3)))
    first = absa(FRIES, topics=topics, topic_scores=True)[0]
    assert list(first["topic_scores"].values()) == pytest.approx(expected)


def test_narrative_gives_nothing_and_one_opinion_one_result(absa):
    assert absa("We came on a Friday.", topics=TOPICS) == []
    [entry] = absa(STORY, topics=TOPICS, quotes=True)
    assert entry["quote"] == "The curry was hot and tasty"
    assert [opinion["word"] for opinion in entry["opinions"]] == ["hot", "tasty"]
    assert len(absa(STORY, topics=TOPICS, per_opinion=True)) == 2


def test_a_quote_takes_in_a_subject_that_shares_its_phrase():
    # Food(0) and service(2) were great(4) . Soup(6) came
    aspects, phrases = torch.tensor([[[0, 0], [0, 1], [2, 3], [6, 7]]]), torch.tensor([[[0, 0], [4, 5]]])
    links = torch.tensor([[[-9, -9], [-9, 3], [-9, 3], [-9, 3.0]]])
    pairs = PairTable(Cells(aspects, phrases, None, None), links, None)
    opens_sentence = torch.tensor([[1, 0, 0, 0, 0, 0, 1, 0]]).bool()
    quotes = torch.tensor([[[2, 5], [0, 0]]])
    assert with_fellow_subjects(quotes, pairs, opens_sentence).tolist() == [[[0, 5], [0, 0]]]


def test_a_doubtful_quote_is_whole_or_absent():
    firsts, lasts = torch.full((2, 1, 6, 6), -9.0)
    firsts[0, :4, 0] = lasts[0, :4, 3] = firsts[0, 4:, 4] = lasts[0, 4:, 5] = 9
    pointers = Pointers(torch.tensor([[0.6, 0.3, 0.6, 0.3, 0.1, 0.2]]).logit(), firsts, lasts)
    words = torch.ones(1, 6, dtype=torch.bool)
    assert choose_quotes(pointers, words, 0.4).spans.tolist() == [[[0, 4]]]
    assert choose_quotes(pointers, words, 0.5).spans.tolist() == [[[0, 0]]]


def test_a_bare_thing_takes_its_questions_side(absa):
    inputs = [{"text": "Parking", "question": f"What did you {verb}?"} for verb in ("dislike", "like")]
    found = absa([*inputs, "Food 👎", "Food 👍"])
    assert [entry["label"] for [entry] in found] == ["negative", "positive"] * 2


@pytest.mark.parametrize("question", [3, "why? " * 500])
def test_an_unusable_question_is_refused(absa, question):
    with pytest.raises(AbsaError, match="question"):
        absa({"text": "Parking", "question": question})


def test_a_quote_points_into_the_text_as_given(absa):
    text = FRIES.replace("fries", "<b>𝐟𝐫𝐢𝐞𝐬</b>").replace(". Please", ".\\nPlease")
    first, second, *_ = absa(text, topics=TOPICS, quotes=True)
    assert (first["aspect"], first["quote"]) == ("𝐟𝐫𝐢𝐞𝐬", "The <b>𝐟𝐫𝐢𝐞𝐬</b> were cold")
    assert text[second["quote_start"] : second["quote_end"]] == second["quote"] == "Please sell salads"


def test_a_mere_verdict_is_told_from_a_point_and_both_have_vectors(absa):
    [results] = absa.predict([FRIES], Query(implicit=True, theme_vectors=True))
    assert [result.specificity > 0.5 for result in results] == [True, True, True, False]
    names = absa.embed(["food served cold", "add salads", "cheaper elsewhere"]).vectors
    vectors = np.stack([result.theme_vector for result in results[:3]])
    assert (vectors @ names.T).argmax(1).tolist() == [0, 1, 2]


@pytest.mark.parametrize("name", ["pair", "pcb-gcn", "yoro", "one-pass"])
def test_without_the_heads_the_quote_is_the_sentence_and_intents_are_refused(load_pipeline, name):
    text = "We came at noon.  The food was great! We left."
    food, absent = load_pipeline(name)(text, ["food", "noodles"], quotes=True)
    assert (food["quote"], food["quote_start"], food["quote_end"]) == ("The food was great!", 18, 37)
    assert absent["quote"] is None
    with pytest.raises(AbsaError, match="no intents head"):
        load_pipeline(name)(text, ["food"], intents=True)


def test_a_result_with_no_words_gets_a_sentence_too(quads_checkpoint):
    absa = pipeline("aspect-sentiment", model=str(quads_checkpoint), device="cpu")
    [entry] = absa("We waited an hour.", topics=True, quotes=True)
    assert (entry["aspect"], entry["opinions"], entry["quote"]) == (None, [], "We waited an hour.")


def test_pronouns_are_found_once_the_data_marks_them(encoders, tmp_path):
    texts = ["They run small.", "I love them."]
    examples = [
        quoted_example(text, map(vars, read_results([line], text, TOPICS)), TOPICS)
        for text, line in zip(texts, ["-|other|[They] run small|*", "+|other|I love [them]|*"], strict=True)
    ]
    model, processor = tiny.build(encoders, "one-pass")
    assert not model.config.finds_function_words
    args = tiny.arguments(tmp_path, max_steps=40)
    examples = [replace(example, complete=frozenset({"aspects"})) for example in examples]
    YoroTrainer(
        model, args, processing_class=processor, train_dataset=to_dataset(examples, POLARITIES)
    ).train()
    found = pipeline("aspect-sentiment", model=model)(texts)
    assert [entry["aspect"] for [entry] in found] == ["They", "them"]
