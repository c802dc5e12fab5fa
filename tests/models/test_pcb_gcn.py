import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from hf_absa import AbsaError, PcbGcnProcessor
from hf_absa.core import Aspect, Example, Parse
from hf_absa.models.pcb_gcn.graph import build_graph, enhancement, reroot
from hf_absa.models.pcb_gcn.layers import BiLstm, CoAttentionFusion
from hf_absa.models.pcb_gcn.vector_files import load_vectors
from hf_absa.text.parsers.spacy import SpacyParser
from hf_absa.text.words import find_words
from tests import tiny
from tests.strategies import dependency_heads, offsets, quick, spans

TEXT = "It has a bad memory but a great battery life"
HEADS = (1, -1, 4, 4, 1, 4, 9, 9, 9, 4)
RELATIONS = ("nsubj", "ROOT", "det", "amod", "dobj", "cc", "det", "amod", "compound", "conj")
EXAMPLE = Example(TEXT, (Aspect(13, 19),), Parse(find_words(TEXT), HEADS, RELATIONS))


def arcs(example=EXAMPLE, **settings):
    [[segment]] = PcbGcnProcessor(**settings).annotate([example])
    graph = segment.graphs[0]
    return list(zip(graph.sources, graph.targets, graph.relations, graph.weights, strict=True))


def test_the_worked_example_arc_for_arc_and_weight_for_weight():
    assert enhancement(HEADS, (4, 5)) == pytest.approx([1, 1.7, 1.8, 1.9, 1, 1.9, 1, 1, 1, 1.5])
    assert arcs() == [
        (1, 0, "nsubj", 1.7),
        (4, 1, "r#dobj", 1.7),
        (4, 2, "det", 1.8),
        (4, 3, "amod", 1.9),
        (4, 5, "cc", 1.9),
        (9, 6, "det", 1.5),
        (9, 7, "amod", 1.5),
        (9, 8, "compound", 1.5),
        (4, 9, "conj", 1.5),
    ]


def test_the_other_enhancements():
    assert {arc[3] for arc in arcs(enhancement="constant", enhancement_alpha=3)} == {3}
    assert {arc[3] for arc in arcs(enhancement="none")} == {1}


def test_the_enhancement_can_keep_to_the_aspects_own_arcs():
    assert [arc[3] for arc in arcs(enhance_outer_arcs=False)] == [1, 1.7, 1.8, 1.9, 1.9, 1, 1, 1, 1.5]


def test_co_attention_follows_its_equations_and_ignores_padding():
    torch.manual_seed(0)
    fusion, states = CoAttentionFusion(4), torch.randn(2, 1, 5, 4)
    h, g = states[:, 0, :3]
    f = torch.tanh(fusion.affinity(h) @ g.T / 2)
    (w_h, w_g), (score_h, score_g) = fusion.projections, fusion.scorers
    new_h, new_g = torch.tanh(w_h(h) + f @ w_g(g)), torch.tanh(w_g(g) + f.T @ w_h(h))
    sides = [new_h + score_h(new_h).softmax(0).T @ h, new_g + score_g(new_g).softmax(0).T @ g]
    torch.testing.assert_close(
        fusion(*states, torch.arange(5)[None] < 3)[0, :3], fusion.merge(torch.cat(sides, 1))
    )


def test_an_aspect_of_several_words_is_rooted_at_its_head():
    assert build_graph(EXAMPLE.parse, (8, 10)).anchors == (9,)
    assert enhancement(HEADS, (8, 10)) == pytest.approx([1, 1, 1, 1, 1.6, 1, 1.8, 1.9, 1, 1])


def undirected(heads):
    return {frozenset(arc) for arc in enumerate(heads) if arc[1] >= 0}


def reached_from(root, sources, targets):
    reached = [root]
    for word in reached:
        reached += [target for source, target in zip(sources, targets, strict=True) if source == word]
    return sorted(reached)


@quick
@given(st.data())
def test_rerooting_gives_a_tree_over_the_same_arcs(data):
    heads = data.draw(dependency_heads())
    start, end = data.draw(spans(len(heads)))
    new, relations = reroot(heads, ["dep"] * len(heads), (start, end))
    assert undirected(new) == undirected(heads)
    assert start <= new.index(-1) < end
    assert reached_from(-1, new, range(len(new))) == list(range(-1, len(heads)))
    for word, head in enumerate(new):
        assert (relations[word] == "r#dep") == (head >= 0 and heads[head] == word)


@quick
@given(st.data())
def test_several_sentences_become_one_tree(data):
    heads = data.draw(dependency_heads(roots=3))
    graph = build_graph(
        Parse(offsets(len(heads)), tuple(heads), ("dep",) * len(heads)), data.draw(spans(len(heads)))
    )
    assert reached_from(graph.anchors[0], graph.sources, graph.targets) == list(range(len(heads)))


def test_the_bilstm_is_torchs_on_each_row_alone():
    torch.manual_seed(0)
    ours, stock, states = BiLstm(4, 3), torch.nn.LSTM(4, 3, bidirectional=True), torch.randn(2, 5, 4)
    leftwards = {f"{name}_reverse": weight for name, weight in ours.leftwards.state_dict().items()}
    stock.load_state_dict(ours.rightwards.state_dict() | leftwards)
    result = ours(states, torch.arange(5) < torch.tensor([[5], [2]]))
    torch.testing.assert_close(result[0], stock(states[0])[0])
    torch.testing.assert_close(result[1, :2], stock(states[1, :2])[0])


@pytest.mark.parametrize("setting", ["bidirectional", "fusion", "aspect_marker"])
def test_an_ablation_removes_weights_and_still_runs(encoders, setting):
    whole, processor = tiny.build(encoders, "pcb-gcn")
    ablated, _ = tiny.build(encoders, "pcb-gcn", **{setting: False})
    assert ablated.num_parameters() < whole.num_parameters()
    assert ablated(**processor(TEXT, ["memory", "battery life"])).logits.shape == (1, 2, 3)


def test_a_text_is_parsed_once_for_all_of_its_aspects(load_pipeline, monkeypatch):
    absa, parsed, parse = load_pipeline("pcb-gcn"), [], SpacyParser.parse
    monkeypatch.setattr(SpacyParser, "parse", lambda self, texts: parsed.extend(texts) or parse(self, texts))
    assert len(absa(TEXT, aspects=["memory", "battery life", "It"])) == 3
    assert parsed == [TEXT]


def test_static_vectors_keep_words_that_training_never_saw(encoders, load_pipeline):
    trained = load_pipeline("pcb-gcn-static")
    fresh, _ = tiny.build(encoders, "pcb-gcn-static")
    ids = torch.tensor(trained.processor.tokenizer.convert_tokens_to_ids(["noodles", "soup", "zzz", "qqq"]))
    before, after = fresh.encoder(ids)[0], trained.model.encoder(ids)[0]
    assert torch.equal(after[0], before[0])
    assert before[0].any()
    assert not torch.equal(after[1], before[1])
    assert torch.equal(after[2], after[3])


@pytest.mark.parametrize(
    "content",
    [
        "tea 1 2\ncafé 3 4\n",
        "2 2\ntea 1 2 \ncafé 3 4 ",
        "\ufefftea\t1\t2\r\n\r\ncafé\t3\t4\r\n",
        "Tea 9 9\ntea 1 2\nCafé 3 4\nCAFÉ 9 9\n",
    ],
)
def test_vector_files_as_they_come(tmp_path, content):
    (tmp_path / "vectors.vec").write_bytes(content.encode())
    words, rows, table = load_vectors(tmp_path / "vectors.vec")
    assert dict(zip(words, table[rows].tolist(), strict=True)) == {"tea": [1, 2], "café": [3, 4]}


@pytest.mark.parametrize("line", ["cake 0.5", "cake 0.5 x", "cake 0.5 nan", "cake 0.5 0.5 0.5"])
def test_a_bad_vector_is_refused_with_its_line(tmp_path, line):
    (tmp_path / "vectors.txt").write_text(f"tea 0.1 0.2\n{line}\n")
    with pytest.raises(AbsaError, match=r"vectors\.txt, line 2: expected a word and 2 numbers"):
        load_vectors(tmp_path / "vectors.txt")


def test_vectors_from_a_spacy_pipeline(tmp_path):
    import numpy as np
    import spacy

    nlp = spacy.blank("en")
    nlp.vocab.set_vector("Tea", np.array([1, 2], np.float32))
    nlp.to_disk(tmp_path / "pipeline")
    words, rows, table = load_vectors(tmp_path / "pipeline")
    assert (words, table[rows].tolist()) == (["tea"], [[1, 2]])
    with pytest.raises(AbsaError, match="has no word vectors"):
        load_vectors("en_core_web_sm")
