import pytest

from hf_absa.core import AbsaError, Aspect, Example
from hf_absa.metrics import extraction_scores

TEXT = "Food first, food last, wine list"
FOOD, FOOD_AGAIN, WINE, WINE_LIST = (0, 4), (12, 16), (23, 27), (23, 32)


def example(labels):
    return Example(TEXT, tuple(Aspect(*span, label) for span, label in labels.items()))


def f1s(predicted, gold):
    scores = extraction_scores([example(predicted)], [example(gold)])
    return scores["extraction_f1"], scores["end_to_end_f1"], scores["pair_f1"]


def test_spans_count_per_mention_and_pairs_per_term():
    gold = example({FOOD: "positive", FOOD_AGAIN: "positive"})
    scores = extraction_scores([example({FOOD_AGAIN: "positive"})], [gold])
    assert (scores["extraction_precision"], scores["extraction_recall"]) == (1, 0.5)
    assert (scores["end_to_end_recall"], scores["pair_recall"]) == (0.5, 1)


def test_a_wrong_label_still_counts_as_extracted_and_a_partial_span_does_not():
    assert f1s({FOOD: "negative", WINE: "neutral"}, {FOOD: "positive", WINE_LIST: "neutral"}) == (0.5, 0, 0)


def test_an_unlabelled_gold_aspect_counts_for_extraction_only():
    gold = {FOOD: "positive", WINE_LIST: None}
    assert f1s({FOOD: "positive", WINE_LIST: "negative"}, gold) == (1, 1, 1)
    assert f1s({FOOD: "positive"}, gold) == (2 / 3, 1, 1)
    assert f1s({FOOD: "positive", WINE: "negative"}, gold) == (0.5, 2 / 3, 2 / 3)


def test_counts_are_pooled_but_never_matched_across_texts():
    predicted = [example({FOOD: "positive", WINE: "neutral"}), example({})]
    gold = [example({FOOD: "positive"}), example({WINE: "neutral"})]
    assert list(extraction_scores(predicted, gold).values()) == [0.5] * 9
    assert f1s({}, {}) == (0, 0, 0)


def test_misaligned_input_is_refused():
    with pytest.raises(AbsaError, match="for 1 texts, received them for 0"):
        extraction_scores([], [example({})])
    with pytest.raises(AbsaError, match="Text 0 differs"):
        extraction_scores([Example("Another text")], [example({})])
