from xml.etree import ElementTree

import pytest

from hf_absa import AbsaError, explain
from tests import tiny
from tests.models.test_yoro_graph import TEXT, TREE


def captions(explanation):
    return [text for text in ElementTree.fromstring(explanation.svg()).itertext() if text.strip()]


def test_the_papers_example_shows_its_weights_and_the_pipelines_labels(load_pipeline):
    absa, aspects = load_pipeline("yoro"), ["served", "wait", "drinks"]
    shown = captions(explain(TEXT, aspects, model=absa, tree=TREE))
    assert {"2 | 1.5", "2 | 1.75"} <= set(shown)
    assert sum("weight into the left word" in caption for caption in shown) == 4
    assert shown[-3:] == [
        f"{e['label']} {e['score']:.2f}" for e in absa({"text": TEXT, "tree": TREE}, aspects)
    ]


def test_pcb_gcn_has_a_tree_for_each_aspect(load_pipeline):
    explanation = explain(tiny.TEXTS[1], ["soup", "bread"], model=load_pipeline("pcb-gcn"))
    assert [panel.graph.anchors for panel in explanation.panels] == [(1,), (6,)]
    assert any(caption.startswith("r#nsubj") for caption in captions(explanation))


def test_text_stays_text(load_pipeline, tmp_path):
    explanation = explain("<script>alert(1)</script> & \x01 tea", ["tea"], model=load_pipeline("yoro"))
    assert "&" in captions(explanation)
    explanation.save(tmp_path / "graph.html")
    assert "<script" not in (tmp_path / "graph.html").read_text() + explanation._repr_html_()


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("pair", "Fine tea", "reads no graph"),
        ("yoro", "Fine cake", "not in the text"),
        ("yoro", "tea " * 600, "up to 2,000"),
    ],
)
def test_what_cannot_be_drawn_is_refused(load_pipeline, name, text, cause):
    with pytest.raises(AbsaError, match=cause):
        explain(text, ["tea"], model=load_pipeline(name))


@pytest.mark.parametrize("name", ["yoro", "one-pass", "all-heads", "pcb-gcn", "pcb-gcn-static"])
def test_a_words_effect_is_the_fall_in_log_odds_when_it_is_hidden(load_pipeline, name):
    absa, text = load_pipeline(name), tiny.TEXTS[1]
    explanation = explain(text, ["soup"], model=absa)
    [panel] = explanation.panels
    inputs, label = absa.processor(text, ["soup"]), absa.labels.index(panel.entries[0]["label"])

    def log_odds(ids):
        logits = absa.model(**{**inputs, "input_ids": ids}).logits[0, 0].double()
        return (logits / absa.model.config.score_temperature).softmax(-1)[label].logit().item()

    hidden, (start, end) = inputs["input_ids"].clone(), inputs["word_tokens"][0, 3]
    hidden[0, start:end] = absa.processor.tokenizer.mask_token_id or absa.processor.tokenizer.unk_token_id
    assert panel.effects[0][3] == pytest.approx(log_odds(inputs["input_ids"]) - log_odds(hidden), abs=1e-3)
    assert any("do not say what decided" in caption for caption in captions(explanation))
