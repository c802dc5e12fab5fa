from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hf_absa import YoroProcessor
from hf_absa.models.base.inputs import read_input
from hf_absa.models.yoro.edges import build_graphs
from hf_absa.models.yoro.graph import RELATIONS, GraphRules
from tests.strategies import constituency_parses, quick, spans

TEXT = "Food was served very promptly but our wait for drinks was surprisingly long"
TREE = """(S (S (NP Food) (VP was (VP served (ADVP very promptly)))) but
   (S (NP (NP our wait) (PP for (NP drinks))) (VP was (ADJP surprisingly long))))"""
SERVED, WAIT, DRINKS = 2, 7, 9


def graph_of(text=TEXT, tree=TREE, aspects=("served", "wait", "drinks"), lexicon=None, **settings):
    processor = YoroProcessor(lexicon_words=lexicon or {"promptly": "positive"}, **settings)
    [[segment]] = processor.annotate(
        [read_input({"text": text, "tree": tree, "aspects": aspects}, 0).example]
    )
    return segment.graphs[0]


def edges(graph):
    keys = list(zip(graph.relations, graph.sources, graph.targets, strict=True))
    assert len(set(keys)) == len(keys)
    return dict(zip(keys, graph.weights, strict=True))


def both_ways(relation, pairs):
    return {(relation, *ends) for pair in pairs for ends in (pair, pair[::-1])}


def test_the_papers_example_edge_for_edge():
    anchors = (SERVED, WAIT, DRINKS)
    assert graph_of().anchors == anchors
    assert set(edges(graph_of())) == (
        both_ways(
            "aspect-specific", [(SERVED, 0), (SERVED, 1), (SERVED, 3), (SERVED, 4), (WAIT, 6), (DRINKS, 8)]
        )
        | both_ways("inter-aspect", [(SERVED, WAIT), (SERVED, DRINKS), (WAIT, DRINKS)])
        | both_ways("globally-shared", [(word, anchor) for word in (5, 10, 11, 12) for anchor in anchors])
        | both_ways("opinion-word", [(4, SERVED)])
    )


def test_the_papers_example_weight_for_weight():
    into_served = {
        source: weight for (_, source, target), weight in edges(graph_of()).items() if target == SERVED
    }
    assert into_served == {3: 2, 4: 2, 1: 1.75, 0: 1.5} | dict.fromkeys([5, WAIT, DRINKS, 10, 11, 12], 1.25)


@pytest.mark.parametrize("relation", RELATIONS)
def test_a_relation_can_be_switched_off(relation):
    without = edges(graph_of(relations=[name for name in RELATIONS if name != relation]))
    assert without == {key: weight for key, weight in edges(graph_of()).items() if key[0] != relation}


def test_an_opinion_word_can_mark_its_existing_edges():
    lexicon = {"promptly": "positive", "long": "negative", "wait": "negative"}
    marked = {
        key for key in edges(graph_of(lexicon=lexicon, opinion_edges="existing")) if "opinion-word" in key
    }
    assert marked == both_ways("opinion-word", [(4, SERVED), (12, SERVED), (12, WAIT), (12, DRINKS)])


def test_distance_weights_can_be_switched_off():
    assert edges(graph_of(distance_weights=False)) == dict.fromkeys(edges(graph_of()), 1)


def test_a_lone_aspect_gets_pseudo_aspects():
    lone = {
        "text": "The soup beat our steak",
        "tree": "(S (NP The soup) (VP beat (NP our steak)))",
        "aspects": ["soup"],
    }
    assert graph_of(**lone).anchors == (1, 3)
    assert ("aspect-specific", 4, 3) in edges(graph_of(**lone))
    assert graph_of(**lone, pseudo_aspects=False).anchors == (1,)


def naive_edges(parse, aspects, in_lexicon):
    """The method's definition, word by word."""
    words = range(len(parse.offsets))
    below_root = [(set(range(a, b)), label) for a, b, label in parse.constituents if b - a < len(words)]
    nodes = [set(range(*span)) for span in aspects]
    phrases = []
    for node in nodes:
        others = set().union(*(other for other in nodes if other is not node))
        phrases.append(
            next(((p, label) for p, label in below_root if node <= p and not p & others), (node, None))
        )
    for phrase, label in below_root if len(aspects) == 1 else ():
        if label == phrases[0][1] and not any(phrase & taken for taken, _ in phrases):
            phrases.append((phrase, label))
            nodes.append({min(phrase)})
    anchors = [min(node) for node in nodes]

    def shared(i, j):
        return sum(a <= i < b and a <= j < b and b - a > 1 for a, b, _ in parse.constituents)

    def distance(i, j):
        return max(shared(i, k) for k in words) - shared(i, j)

    links = both_ways("inter-aspect", permutations(anchors, 2))
    for anchor, (phrase, _) in zip(anchors, phrases, strict=True):
        links |= both_ways("aspect-specific", [(anchor, word) for word in phrase - {anchor}])
    for word in words:
        if not any(word in phrase for phrase, _ in phrases):
            links |= both_ways("globally-shared", [(word, anchor) for anchor in anchors])
        if in_lexicon[word] and not any(word in node for node in nodes):
            nearest = min(anchors, key=lambda anchor: (distance(word, anchor), abs(word - anchor), anchor))
            links |= both_ways("opinion-word", [(word, nearest)])
    return {(r, j, i): 2 - distance(i, j) / (max(distance(i, k) for k in words) + 1) for r, j, i in links}


@st.composite
def cases(draw):
    parse = draw(constituency_parses())
    length = len(parse.offsets)
    aspects = sorted(draw(st.lists(spans(length), min_size=1, max_size=4, unique_by=lambda span: span[0])))
    return parse, aspects, draw(st.lists(st.booleans(), min_size=length, max_size=length))


@quick
@given(st.lists(cases(), min_size=1, max_size=3))
def test_a_batch_of_graphs_matches_the_naive_version(batch):
    graphs = build_graphs(*zip(*batch, strict=True), rules=GraphRules(), pseudo_aspects=True)
    for graph, case in zip(graphs, batch, strict=True):
        assert edges(graph) == pytest.approx(naive_edges(*case))
