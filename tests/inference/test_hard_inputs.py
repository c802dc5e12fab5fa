"""Inputs that go wrong easily, through the pipeline of every architecture."""

import unicodedata
from itertools import chain

import pytest
from datasets import Dataset

from hf_absa import AbsaError
from tests import tiny

CAFE = "the café’s crème"
FILLER = "We went there on a Tuesday. "


@pytest.fixture
def absa(load_pipeline, variant):
    return load_pipeline(variant)


def places(entries):
    return [(entry["start"], entry["end"]) for entry in entries]


CASES = [
    ("Lunch service shone; dinner service dragged", ["service"], [(6, 13), (28, 35)]),
    ("The price of the rice", ["rice"], [(17, 21)]),
    ("BATTERY  life is poor", ["battery life"], [(0, 13)]),
    ("Decor/music-lovely", [(6, 11)], [(6, 11)]),
    ("freeantivirus included", [(4, 13)], [(4, 13)]),
    ("😍 pizza👍🏽", ["pizza", (7, 9), (0, 1)], [(2, 7), (7, 9), (0, 1)]),
    (unicodedata.normalize("NFC", CAFE), ["crème"], [(11, 16)]),
    (unicodedata.normalize("NFD", CAFE), ["crème"], [(12, 18)]),
    ("\u200b good\u200bsoup\tand tea\n", ["soup", "tea"], [(7, 11), (16, 19)]),
    ("  fine soup ", [(6, 12)], [(6, 12)]),
    ("屏幕很清晰但是电池不耐用", ["电池"], [(7, 9)]),
    (
        "The battery life is fine",
        ["battery life", "battery", "life", (4, 11)],
        [(4, 16), (4, 11), (12, 16), (4, 11)],
    ),
    ("[SEP] bad [MASK] soup $T$ </s> tea", ["tea", "soup", "[MASK]"], [(31, 34), (17, 21), (10, 16)]),
    ("Dr. Who. Was. Great. " * 20, [(0, 13)], [(0, 13)]),
]


def test_offsets_are_those_of_the_users_text(absa):
    results = absa([{"text": text, "aspects": aspects} for text, aspects, _ in CASES])
    for (text, _, expected), entries in zip(CASES, results, strict=True):
        assert places(entries) == expected
        assert [entry["aspect"] for entry in entries] == [text[start:end] for start, end in expected]
        assert all(entry["label"] in absa.labels and 1 / 3 <= entry["score"] <= 1 for entry in entries)


def test_two_mentions_are_scored_apart(absa, variant):
    first, second = absa("Great service then, but the service now was dreadful", aspects=["service"])
    # The pair baseline sees the same input for both.
    assert (first["score"] == second["score"]) == (variant == "pair")


def test_special_tokens_are_plain_text(absa):
    tokenizer = absa.processor.tokenizer
    plain, marked = (
        absa.processor(f"good {word} soup", ["soup"])["input_ids"] for word in ("and", tokenizer.sep_token)
    )
    assert (marked == tokenizer.sep_token_id).sum() == (plain == tokenizer.sep_token_id).sum()


def test_an_absent_term_harms_nothing(absa):
    [absent], [present] = absa([{"text": "Nice place", "aspects": [term]} for term in ("wifi", "place")])
    assert [absent[key] for key in ("aspect", "start", "end", "label", "score")] == [
        "wifi",
        None,
        None,
        None,
        None,
    ]
    assert absent.keys() == present.keys()
    assert present == absa("Nice place", aspects=["place"])[0]


def test_one_result_for_each_input_in_order(absa):
    a, b = "The soup was cold", "I love this wonderful soup"
    for texts in ([a, b, a], [a] * 20, ["a soup", "", "c"], []):
        expected = [
            [(text.find("soup"), text.find("soup") + 4) if "soup" in text else (None, None)] for text in texts
        ]
        for inputs in (texts, tuple(texts), iter(texts), Dataset.from_dict({"text": texts})["text"]):
            assert list(map(places, absa(inputs, aspects=["soup"]))) == expected


def test_the_batch_changes_nothing(absa):
    inputs = [*tiny.ROWS, *({"text": text, "aspects": aspects} for text, aspects, _ in CASES)]
    alone, together = (list(chain(*absa(inputs, batch_size=size))) for size in (1, 32))
    assert [entry["label"] for entry in alone] == [entry["label"] for entry in together]
    assert [entry["score"] for entry in alone] == pytest.approx(
        [entry["score"] for entry in together], abs=1e-4
    )


@pytest.mark.parametrize("sentences", [11, 120])
def test_a_late_sentence_is_read_as_if_alone(absa, sentences):
    [late] = absa(FILLER * sentences + "The pizza was delicious.", aspects=["pizza"])
    [alone] = absa("The pizza was delicious.", aspects=["pizza"])
    assert late["start"] == len(FILLER) * sentences + 4
    assert late["score"] == pytest.approx(alone["score"], abs=1e-4)


@pytest.mark.parametrize("filler", ["and then ", "qzxjqzxjqzxj "], ids=["run-on", "many pieces"])
@pytest.mark.filterwarnings("ignore:A passage has more than")
def test_every_aspect_of_a_run_on_is_scored_on_its_own_context(absa, filler):
    def scores(opinion):
        text = "the soup " + filler * 300 + f"{opinion} pizza " + filler * 150 + "tea"
        return [
            entry["scores"]["negative"] for entry in absa(text, aspects=["soup", "pizza", "tea"], top_k=None)
        ]

    good, bad = scores("delicious"), scores("horrible")
    assert good[1] != bad[1]
    assert (good[0], good[2]) == pytest.approx((bad[0], bad[2]), abs=1e-4)


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ({"text": "Fine tea", "aspects": [(5, 9)]}, "outside the text"),
        ({"text": "Fine tea", "aspects": [(-3, 8)]}, "outside the text"),
        ({"text": "Fine tea", "aspects": [(8, 5)]}, "reversed"),
        ({"text": "Fine tea", "aspects": [(5, 5)]}, "empty"),
        ({"text": "Fine tea", "aspects": [(4, 5)]}, "all whitespace"),
        ({"text": "Fine \u200b tea", "aspects": [(4, 7)]}, "all whitespace"),
        ({"text": "Fine tea", "aspects": [" "]}, "blank"),
        ({"text": "Fine tea", "aspects": [(5.0, 8)]}, "a string or a"),
        ({"text": "tea " * 200, "aspects": [(0, 600)]}, "150 words. The limit is 128"),
        ({"review": "Fine tea"}, "the key 'text'"),
        ("tea \ud83d", "surrogate"),
        (None, "NoneType"),
        (7, "int 7"),
    ],
)
def test_a_bad_input_is_named_with_its_cause(load_pipeline, bad, cause):
    with pytest.raises(AbsaError, match=f"^Input 1: .*{cause}"):
        load_pipeline("yoro")(["Good tea", bad], aspects=["tea"])
