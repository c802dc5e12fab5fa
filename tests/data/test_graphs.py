import shutil

import datasets
import pytest

from hf_absa import PcbGcnProcessor, YoroProcessor, load_absa, save_prepared
from hf_absa.text.parsers.spacy import SpacyParser
from tests import tiny


@pytest.fixture
def parsed(monkeypatch):
    """The texts that reach the parser."""
    texts, parse = [], SpacyParser.parse
    monkeypatch.setattr(SpacyParser, "parse", lambda self, batch: texts.extend(batch) or parse(self, batch))
    return texts


def graphs(data):
    return [segment["graphs"] for segments in data["train"]["segments"] for segment in segments]


def test_a_person_can_read_the_graph():
    [segment] = load_absa(tiny.TRAIN_FILE, YoroProcessor())["train"][0]["segments"]
    [graph], words = segment["graphs"], segment["words"]
    edges = zip(graph["sources"], graph["relations"], graph["targets"], strict=True)
    assert ("dreadful", "opinion-word", "service") in {
        (words[a], relation, words[b]) for a, relation, b in edges
    }


def test_a_second_call_parses_nothing(parsed):
    first = load_absa(tiny.TRAIN_FILE, YoroProcessor())
    assert graphs(load_absa(tiny.TRAIN_FILE, YoroProcessor())) == graphs(first)
    assert parsed == tiny.TEXTS


@pytest.mark.parametrize("change", [{"parser": "none"}, {"lexicon": "none"}, {"distance_weights": False}])
def test_a_changed_setting_rebuilds_the_graphs(change):
    before = graphs(load_absa(tiny.TRAIN_FILE, YoroProcessor()))
    assert graphs(load_absa(tiny.TRAIN_FILE, YoroProcessor(**change))) != before


def test_a_changed_file_or_word_list_rebuilds_the_graphs(tmp_path):
    file = tmp_path / "train.jsonl"
    shutil.copy(tiny.TRAIN_FILE, file)
    (tmp_path / "positive-words.txt").write_text("; a comment\ngreat\n")
    seen = []
    for negative, ending in (
        ("cold", "was dreadful."),
        ("stale", "was dreadful."),
        ("stale", "was not ok, sadly."),
    ):
        (tmp_path / "negative-words.txt").write_text(negative)
        file.write_text(tiny.TRAIN_FILE.read_text().replace("was dreadful.", ending))
        seen.append(graphs(load_absa(file, YoroProcessor(lexicon=tmp_path))))
    assert seen[0] != seen[1] != seen[2]


def test_several_processes_build_the_same_graphs(monkeypatch, tmp_path):
    alone = graphs(load_absa(tiny.TRAIN_FILE, YoroProcessor()))
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "other")
    assert graphs(load_absa(tiny.TRAIN_FILE, YoroProcessor(), num_proc=2)) == alone


def test_prepared_parses_serve_another_architecture(parsed, tmp_path):
    save_prepared(load_absa(tiny.TRAIN_FILE, YoroProcessor()), tmp_path / "prepared", source=tiny.TRAIN_FILE)
    parsed.clear()
    converted = graphs(load_absa(tmp_path / "prepared", PcbGcnProcessor()))
    assert parsed == []
    assert converted == graphs(load_absa(tiny.TRAIN_FILE, PcbGcnProcessor()))


@pytest.mark.parametrize("processor", [YoroProcessor, PcbGcnProcessor])
@pytest.mark.parametrize("file", ["parses/Laptops_test_con_new.json", "formats/dualgcn_laptops_test.json"])
def test_a_files_own_parses_are_used(public_data, parsed, processor, file):
    assert all(graphs(load_absa(public_data / file, processor(whole_text_words=128))))
    assert parsed == []
