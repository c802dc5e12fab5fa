import pandas as pd
import pytest
from datasets import ClassLabel, Dataset
from transformers import HfArgumentParser

from hf_absa.core import AbsaError
from hf_absa.data import ReadOptions, describe, hold_out, load_absa, loading
from hf_absa.data.rows import label_names

THREE = ["negative", "neutral", "positive"]


def labels_of(dataset):
    names = [*label_names(dataset), None]
    return [names[aspect["label"]] for row in dataset for aspect in row["aspects"]]


@pytest.mark.parametrize(
    ("written", "read", "names"),
    [
        (["POS", "Positive", " positive ", "neg"], ["positive"] * 3 + ["negative"], ["negative", "positive"]),
        (["1", "0", "-1"], THREE[::-1], THREE),
        (["+1", "-1.0", "NEU"], ["positive", "negative", "neutral"], THREE),
        (["2", "0", "1"], ["2", "0", "1"], ["0", "1", "2"]),
        (["1", "0"], ["1", "0"], ["0", "1"]),
        (["10", "-1", "2", "0", "1"], ["10", "-1", "2", "0", "1"], ["-1", "0", "1", "2", "10"]),
        (["Praise", "gripe", "PRAISE"], ["Praise", "gripe", "Praise"], ["gripe", "Praise"]),
        (["positive", "Conflict", ""], ["positive", None, None], ["positive"]),
    ],
)
def test_labels_come_from_the_data(labelled_file, written, read, names):
    data = load_absa(labelled_file(written))
    assert list(data) == ["train"]
    assert (labels_of(data["train"]), label_names(data["train"])) == (read, names)


def test_the_mapping_is_reported_also_from_the_cache(labelled_file, caplog):
    path = labelled_file(["POS", "-1"])
    load_absa(path)
    load_absa(path)
    assert caplog.text.count("reviews.tsv: Labels read as: POS -> positive, -1 -> negative.") == 2


@pytest.mark.parametrize("label_map", ["0=negative, 1=NEU,2=positive", dict(enumerate(THREE))])
def test_label_map(labelled_file, label_map):
    assert labels_of(load_absa(labelled_file("210"), label_map=label_map)["train"]) == THREE[::-1]


def test_marked_files_define_their_numbers(tmp_path):
    (tmp_path / "a").write_text("Hot $T$\ntea\n1\nSome $T$\njam\n0\n")
    assert labels_of(load_absa(tmp_path / "a")["train"]) == ["positive", "neutral"]


def test_splits_share_the_labels_of_training(labelled_file):
    data = load_absa({"test": labelled_file("10", "test.tsv"), "train": labelled_file([-1, 0, 1])})
    assert (labels_of(data["test"]), label_names(data["test"])) == (["positive", "neutral"], THREE)


def test_a_label_that_training_never_saw(labelled_file):
    with pytest.raises(AbsaError, match=r"test\.tsv, line 3: the label 'meh' is not in the training data"):
        load_absa(
            {"train": labelled_file(["good", "bad"]), "test": labelled_file(["bad", "meh"], "test.tsv")}
        )


@pytest.mark.parametrize(
    ("labels", "cause"), [(range(1001), "more than 1,000"), ([""], "no labelled aspect")]
)
def test_too_many_labels_or_none(labelled_file, labels, cause):
    with pytest.raises(AbsaError, match=cause):
        load_absa(labelled_file(labels))


def test_a_class_label_keeps_its_names_and_their_order():
    table = Dataset.from_dict({"text": ["tea", "jam"], "span": ["tea", "jam"], "label": [2, -1]})
    train = load_absa(table.cast_column("label", ClassLabel(names=["up", "flat", "down"])))["train"]
    assert (labels_of(train), label_names(train)) == (["down", None], ["up", "flat", "down"])


def test_loaded_data_loads_again_with_its_own_columns(labelled_file):
    train = load_absa(labelled_file(THREE))["train"].add_column("note", list("abc")).select([2, 0])
    assert load_absa(train)["train"][:] == train[:]


def test_the_fingerprint_follows_the_content(labelled_file):
    def fingerprint(source):
        return load_absa(source)["train"]._fingerprint

    path = labelled_file(["good", "bad"])
    before = fingerprint(path)
    assert fingerprint(pd.read_csv(path, sep="\t")) == before
    assert fingerprint(labelled_file(["bad", "good"])) != before


def test_a_second_call_reads_nothing_unless_an_option_changes(labelled_file, monkeypatch):
    path = labelled_file(THREE)
    first = load_absa(path)["train"]
    monkeypatch.setattr(loading, "read_source", lambda *_, **__: 1 / 0)
    assert load_absa(path)["train"][:] == first[:]
    with pytest.raises(ZeroDivisionError):
        load_absa(path, label_map="neutral=positive")


@pytest.mark.parametrize("size", [0, 100, -20])
def test_a_damaged_cache_is_rebuilt(labelled_file, tmp_path, size):
    path = labelled_file(THREE)
    load_absa(path)
    [stored] = (tmp_path / "cache").rglob("*.arrow")
    stored.write_bytes(stored.read_bytes()[:size])
    assert labels_of(load_absa(path)["train"]) == THREE


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("rest41", {}, "neither a file nor a benchmark.*rest14"),
        ("missing/train.csv", {}, "neither a file nor a benchmark"),
        ({"train": "missing.csv"}, {}, "Cannot read missing.csv"),
        ({}, {}, "empty"),
        (7, {}, "received int"),
        ("mams", {"text_colum": "a"}, "no option 'text_colum'"),
    ],
)
def test_a_bad_call(source, options, message):
    with pytest.raises(AbsaError, match=message):
        load_absa(source, **options)


def test_read_options_are_flags():
    flags = ["--label_map", "0=bad,1=good", "--skip_bad_rows", "--sheet", "2"]
    [options] = HfArgumentParser(ReadOptions).parse_args_into_dataclasses(flags)
    assert options == ReadOptions(label_map="0=bad,1=good", skip_bad_rows=True, sheet="2")


def test_a_file_is_described_by_its_base_name(labelled_file):
    assert describe({"train": labelled_file("a"), "test": "/home/ann/t.csv"}).name == "reviews.tsv, t.csv"
    assert "Jiang" in describe("mams").credit


def test_hold_out_takes_a_fixed_tenth_and_keeps_equal_sentences_together():
    texts = [spelling.format(n) for spelling in ("Tea no. {}", "tea no . {}") for n in range(50)]
    sides = hold_out(Dataset.from_dict({"text": texts}))
    held = sides["validation"]["text"][:]
    assert len(held) == 10
    assert [text.split()[-1] for text in held[:5]] == [text.split()[-1] for text in held[5:]]
    assert sides["train"]["text"][:] == [text for text in texts if text not in held]
    assert hold_out(Dataset.from_dict({"text": texts[::-1]}))["validation"]["text"][:] == held[::-1]
    assert sides["train"]._fingerprint != sides["validation"]._fingerprint


def test_hold_out_needs_two_sentences():
    assert hold_out(Dataset.from_dict({"text": ["a", "b"]})).num_rows == {"train": 1, "validation": 1}
    with pytest.raises(AbsaError, match="two different texts"):
        hold_out(Dataset.from_dict({"text": ["a", "A"]}))


def test_a_stray_label_is_reported_with_its_count(labelled_file, caplog):
    load_absa(labelled_file(["positive", "Positive.", "ＰＯＳ", "n/a"]))
    assert "Labels found: positive (3), n/a (1)." in caplog.text
