import re
import shutil
import string
import sys
from fractions import Fraction
from itertools import combinations
from types import SimpleNamespace

import nltk
import numpy as np
import pytest
import torch
from benepar.nkutil import HParams
from benepar.parse_chart import ChartParser
from transformers import T5Config, T5Tokenizer

from hf_absa.core import AbsaError, MissingDependencyError, Parse
from hf_absa.text.parsers.benepar import BeneparParser
from hf_absa.text.parsers.benepar_model import load_chart_parser

pytestmark = pytest.mark.filterwarnings("ignore:.*arg_constraints")

SENTENCE = "Great food but the service was dreadful"
MAX_SUBWORDS = 64


class ChainParser:
    """Each word depends on the one before it, and a full stop ends a sentence."""

    def parse(self, texts):
        return [self.parse_one(text) for text in texts]

    def parse_one(self, text):
        words = list(re.finditer(r"\w+|\S", text))
        heads = tuple(-1 if i == 0 or words[i - 1][0] == "." else i - 1 for i in range(len(words)))
        return Parse(tuple(word.span() for word in words), heads, ("dep",) * len(words))


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """A tiny random parser as stock benepar builds it, and its folder in the layout of a release."""
    folder = tmp_path_factory.mktemp("nltk_data") / "models" / "benepar_tiny"
    pieces = ["<pad>", "</s>", "<unk>", "▁", *string.ascii_letters, *string.punctuation]
    pieces += [f"▁{word}" for word in SENTENCE.split()]
    tokenizer = T5Tokenizer(vocab=[(p, -1.0) for p in pieces], extra_ids=0, model_max_length=MAX_SUBWORDS)
    tokenizer.save_pretrained(folder)
    config = T5Config(vocab_size=len(pieces), d_model=16, d_kv=4, d_ff=16, num_layers=1, num_heads=2)
    config.save_pretrained(folder)
    hparams = HParams(
        **dict.fromkeys(["use_pretrained", "use_encoder", "predict_tags", "force_root_constituent"], True),
        **dict.fromkeys(["d_model", "d_kv", "d_ff", "d_label_hidden", "d_tag_hidden"], 16),
        **{f"{name}_dropout": 0.1 for name in ("morpho_emb", "relu", "residual", "attention")},
        use_chars_lstm=False,
        encoder_max_len=512,
        num_heads=2,
        num_layers=1,
        tag_loss_scale=1.0,
    )
    labels = {"": 0, "NP": 1, "S": 2, "S::VP": 3}
    with pytest.MonkeyPatch.context() as patch:
        # What transformers 4 did, for the reference alone.
        def with_end(self, ids):
            return [*ids, self.eos_token_id]

        patch.setattr(T5Tokenizer, "build_inputs_with_special_tokens", with_end, raising=False)
        torch.manual_seed(0)
        stock = ChartParser({"NN": 0}, labels, None, hparams, pretrained_model_path=str(folder))
    config.benepar = stock.config
    config.save_pretrained(folder)
    old_buffer = {"pretrained_model.embeddings.position_ids": torch.arange(4)}
    torch.save(stock.state_dict() | old_buffer, folder / "benepar_model.bin")
    return SimpleNamespace(stock=stock, folder=folder)


@pytest.fixture(scope="module")
def parser(released):
    return BeneparParser(str(released.folder), ChainParser())


def stock_input(sentence):
    words = sentence.split()
    spaces = [True] * (len(words) - 1) + [False]
    return SimpleNamespace(words=words, space_after=spaces, tree=None, pos=lambda: [(w, "") for w in words])


def phrases_of(tree, start=0):
    if isinstance(tree[0], str):
        return
    yield start, start + len(tree.leaves()), tree.label()
    for child in tree:
        yield from phrases_of(child, start)
        start += len(child.leaves())


def test_scores_equal_those_of_stock_benepar(released):
    ours, stock = (
        chart.parse([stock_input(SENTENCE)], return_scores=True)[0]
        for chart in (load_chart_parser(str(released.folder)), released.stock)
    )
    np.testing.assert_allclose(ours, stock, atol=1e-6)


def test_each_sentence_gets_benepars_tree_and_keeps_its_arcs(released, parser):
    first, second = "the food was Great .", SENTENCE
    trees = released.stock.parse([stock_input(first), stock_input(second)])
    text = f"{first}\n {second}\n"
    (parse,), plain = parser.parse([text]), ChainParser().parse_one(text)
    assert parse.constituents == (*phrases_of(trees[0][0]), *phrases_of(trees[1][0], start=5))
    assert "VP" in {phrase.label for phrase in parse.constituents}
    assert (parse.offsets, parse.heads, parse.relations) == (plain.offsets, plain.heads, plain.relations)


HARD = [
    "food\n",
    "\u200b",
    "Great \u200b food\u200b",
    "😍😍 pizza👍🏽 屏幕",
    "x" * 3000 + " was Great",
    "Great food, " * 100,
    "😍" * 200,
]


@pytest.mark.parametrize("text", HARD, ids=range(len(HARD)))
def test_hard_text_gives_one_nested_tree_over_all_words(parser, text):
    (parse,) = parser.parse([text])
    assert parse.constituents[0][:2] == (0, len(parse.offsets))
    for earlier, later in combinations(parse.constituents, 2):
        assert earlier.end <= later.start or earlier.start <= later.start < later.end <= earlier.end


def test_a_long_sentence_is_cut_at_a_pause_and_parsed_to_its_end(parser):
    head, tail = "Great food " * 20 + ",", "the service " * 15
    whole, first, second = (parse.constituents for parse in parser.parse([f"{head} {tail}", head, tail]))
    assert whole == ((0, 71, "S"), *first, *((start + 41, end + 41, label) for start, end, label in second))


def test_a_batch_parses_like_its_texts_alone(parser):
    texts = ["", SENTENCE, " \n", "food", "the food. the service"]
    parses = parser.parse(texts)
    assert parses == [parser.parse([text])[0] for text in texts]
    assert parses[0] == parses[2] == Parse(())
    assert parser.parse([]) == []


def test_it_loads_by_name_and_parses_in_inference_mode(released, parser, monkeypatch):
    monkeypatch.setattr(nltk.data, "path", [str(released.folder.parents[1])])
    seed = torch.get_rng_state()
    with torch.inference_mode():
        parses = BeneparParser("benepar_tiny", ChainParser()).parse([SENTENCE])
    assert parses == parser.parse([SENTENCE])
    assert torch.equal(seed, torch.get_rng_state())


def test_what_is_missing_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    with pytest.raises(MissingDependencyError, match=r"benepar\.download\('benepar_en3'\)"):
        load_chart_parser("benepar_en3")
    with pytest.raises(AbsaError, match="absent does not exist"):
        load_chart_parser(str(tmp_path / "absent"))
    with pytest.raises(AbsaError, match=r"no benepar_model\.bin"):
        load_chart_parser(str(tmp_path))
    monkeypatch.setitem(sys.modules, "benepar", None)
    with pytest.raises(MissingDependencyError, match="'benepar' extra"):
        load_chart_parser("benepar_en3")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda path: torch.save({"weight": Fraction(1, 2)}, path), "not a plain file of tensors"),
        (lambda path: torch.save({}, path), "Missing key"),
        (lambda path: path.write_bytes(path.read_bytes()[:500]), "Cannot load"),
    ],
)
def test_damaged_weights_are_refused(released, tmp_path, damage, message):
    folder = shutil.copytree(released.folder, tmp_path / "model")
    damage(folder / "benepar_model.bin")
    with pytest.raises(AbsaError, match=message):
        load_chart_parser(str(folder))
