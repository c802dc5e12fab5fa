from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hf_absa import AbsaError
from hf_absa.text.parsers import load_parser
from hf_absa.text.parsers.projection import project_constituents
from hf_absa.text.parsers.trees import parse_from_brackets
from tests.strategies import dependency_heads, quick


def phrases(text, parse):
    return [
        (text[parse.offsets[a][0] : parse.offsets[b - 1][1]], label) for a, b, label in parse.constituents
    ]


def test_clauses_and_phrases_are_projected():
    text = "The soup was cold but the staff were kind."
    [parse] = load_parser("en_core_web_sm").parse([text])
    assert phrases(text, parse) == [
        (text, "S"),
        ("The soup was cold", "S"),
        ("The soup", "NP"),
        ("was cold", "VP"),
        ("the staff were kind", "S"),
        ("the staff", "NP"),
        ("were kind", "VP"),
    ]


@pytest.mark.parametrize("name", ["en_core_web_sm", "none"])
def test_whitespace_is_no_word(name):
    texts = ["  Good\t\ttea\n", "", " \n"]
    parses = load_parser(name).parse(texts)
    assert [parse.offsets for parse in parses] == [((2, 6), (8, 11)), (), ()]
    assert parses[0].heads.count(-1) == 1


def test_a_missing_model_gives_the_command():
    with pytest.raises(AbsaError, match="python -m spacy download xx_core_news_sm"):
        load_parser("xx_core_news_sm")


@quick
@given(st.data())
def test_projected_phrases_nest(data):
    heads = data.draw(dependency_heads())
    kinds = st.sampled_from(["nsubj", "conj", "cc", "mark", "ccomp", "aux", "dobj", "punct"])
    found = project_constituents(heads, data.draw(st.lists(kinds, min_size=len(heads), max_size=len(heads))))
    assert all(0 <= start < end <= len(heads) for start, end, _ in found)
    assert all(a.end <= b.start or (a.start <= b.start and b.end <= a.end) for a, b in combinations(found, 2))


@pytest.mark.parametrize(
    "tree",
    [
        "(S (NP Tea) (VP rocks -LRB- wow -RRB-))",
        "( (S (NP (NN tea))\n (VP (VBZ rocks) (-LRB- -LRB-) (UH wow) (-RRB- -RRB-))))",
    ],
)
def test_a_tree_with_or_without_tags(tree):
    text = "Tea rocks (wow)"
    assert phrases(text, parse_from_brackets(tree, text)) == [
        (text, "S"),
        ("Tea", "NP"),
        ("rocks (wow)", "VP"),
    ]


@pytest.mark.parametrize(
    ("tree", "cause"),
    [
        ("(S Tea rocks", "closing bracket"),
        ("(S Tea rocks))", "outside"),
        ("(S Tea rolls)", "'rolls' where the text has 'rocks'"),
        ("(S Tea)", "ends before"),
    ],
)
def test_a_bad_tree_is_refused(tree, cause):
    with pytest.raises(AbsaError, match=cause):
        parse_from_brackets(tree, "Tea rocks")
