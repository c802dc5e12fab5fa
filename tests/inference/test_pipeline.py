import platform
import socket
import subprocess
import sys
from itertools import chain, count, islice

import pandas as pd
import pytest
import torch
from datasets import Dataset
from transformers import pipeline

from hf_absa import AbsaError
from hf_absa.inference.batching import batches, one_ahead
from hf_absa.inference.onednn import OneDnnLinear, use_onednn
from hf_absa.models.base import Pass
from tests import tiny

TEXT = tiny.TEXTS[0]


def encoder_inputs(absa, *args, **kwargs):
    shapes = []
    with absa.model.encoder.register_forward_hook(lambda _, __, output: shapes.append(output[0].shape[:2])):
        absa(*args, **kwargs)
    return shapes


def test_an_entry(load_pipeline):
    service, food = load_pipeline("yoro")(TEXT, aspects=["service", "FOOD"])
    assert food == {"aspect": "food", "start": 6, "end": 10, "label": "positive", "score": food["score"]}
    assert (service["aspect"], service["label"]) == ("service", "negative")


def test_top_k(load_pipeline):
    absa = load_pipeline("yoro")
    [entry] = absa(TEXT, aspects="food", top_k=None)
    assert sorted(entry["scores"]) == ["negative", "neutral", "positive"]
    assert sum(entry["scores"].values()) == pytest.approx(1)
    assert absa(TEXT, aspects="food", top_k=2)[0]["scores"] == dict(list(entry["scores"].items())[:2])


def test_the_temperature_softens_scores(checkpoint):
    absa = pipeline("aspect-sentiment", model=str(checkpoint("yoro")), top_k=None, aspects=["food"])
    before = torch.tensor(list(absa(TEXT)[0]["scores"].values()))
    absa.model.config.score_temperature = 2.0
    assert list(absa(TEXT)[0]["scores"].values()) == pytest.approx(
        (before.log() / 2).softmax(0).tolist(), abs=1e-5
    )


def test_a_model_that_cannot_extract_says_what_to_pass(load_pipeline):
    with pytest.raises(AbsaError, match=r"Input 0: .*aspects=\["):
        load_pipeline("yoro")(TEXT)
    assert load_pipeline("yoro")(TEXT, aspects=[]) == []


def test_an_unknown_option_is_refused(load_pipeline):
    with pytest.raises(TypeError, match="received 'aspect'"):
        load_pipeline("yoro")(TEXT, aspect=["food"])


def test_rows_of_a_frame_or_a_dataset(load_pipeline):
    absa = load_pipeline("yoro")
    assert absa(pd.DataFrame(tiny.ROWS)) == absa(Dataset.from_list(tiny.ROWS)) == absa(tiny.ROWS)


def test_yoro_reads_a_text_once(load_pipeline):
    assert [
        shape[0] for shape in encoder_inputs(load_pipeline("yoro"), TEXT, aspects=["food", "service"])
    ] == [1]


def test_one_pass_finds_aspects_and_opinions_without_a_parser(load_pipeline, monkeypatch):
    absa = load_pipeline("one-pass")
    monkeypatch.setattr("hf_absa.text.parsers.spacy.SpacyParser.parse", None)
    food, service = absa(TEXT)
    assert [(entry["aspect"], entry["label"]) for entry in (food, service)] == [
        ("food", "positive"),
        ("service", "negative"),
    ]
    assert food["opinions"] == [{"word": "Great", "start": 0, "end": 5}]
    assert [opinion["word"] for opinion in service["opinions"]] == ["dreadful"]
    assert absa(TEXT, aspects=["food", "service"]) == [food, service]
    assert len(encoder_inputs(absa, TEXT)) == 1


def test_extraction_in_a_mixed_batch_and_a_long_text(load_pipeline):
    absa = load_pipeline("one-pass")
    long_text = " ".join([TEXT] * 30)
    blank, none, given, found, run_on = absa(
        [
            " \u200b",
            tiny.TEXTS[15],
            {"text": TEXT, "aspects": ["service"]},
            long_text,
            long_text.replace(".", ","),
        ]
    )
    assert (blank, none, len(given)) == ([], [], 1)
    assert [long_text[entry["start"] : entry["end"]] for entry in found] == ["food", "service"] * 30
    assert len({entry["start"] for entry in run_on}) == len(run_on) > 0


def test_extraction_does_not_depend_on_the_batch(load_pipeline):
    alone, together = (
        list(chain(*load_pipeline("one-pass")(tiny.TEXTS, batch_size=size))) for size in (1, 32)
    )
    assert together == [entry | {"score": pytest.approx(entry["score"], abs=1e-4)} for entry in alone]


def test_opinions_on_request(load_pipeline):
    assert (
        load_pipeline("yoro")(TEXT, aspects=["food", "service"], opinions=True)[1]["opinions"][0]["word"]
        == "dreadful"
    )
    with pytest.raises(AbsaError, match="no opinion head"):
        load_pipeline("pair")(TEXT, aspects=["food"], opinions=True)


def test_an_endless_stream_is_read_a_window_at_a_time(load_pipeline):
    numbers = count()
    results = load_pipeline("pair")((f"tea {number}" for number in numbers), aspects=["tea"])
    assert len(list(islice(results, 3))) == 3
    assert next(numbers) == 2048


def test_a_local_checkpoint_needs_no_network(checkpoint, variant, monkeypatch):
    folder, attempts = str(checkpoint(variant)), []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *args, **kwargs: attempts.append(args))
    monkeypatch.setattr(socket.socket, "connect", lambda *args: attempts.append(args))
    assert pipeline("aspect-sentiment", model=folder)(TEXT, aspects=["food"])[0]["label"] == "positive"
    assert attempts == []


@pytest.mark.parametrize(
    ("lengths", "expected"),
    [
        ((6, 5, 6, 5, 6), [[1, 3, 0, 2], [4]]),
        ((90, 90, 90, 500), [[0, 1], [2], [3]]),
        ((30, 5, 6, 31), [[1, 2], [0, 3]]),
    ],
    ids=["size", "tokens", "padding"],
)
def test_batches_are_sorted_and_within_their_budgets(lengths, expected):
    assert list(batches([Pass({"input_ids": [0] * length}, None) for length in lengths], 4)) == expected


def test_working_ahead_keeps_the_order():
    assert list(one_ahead(str, range(5))) == list("01234")
    assert list(one_ahead(str, [])) == []


@pytest.mark.skipif(platform.machine() != "x86_64", reason="oneDNN is only used on x86")
def test_onednn_computes_the_same_and_still_trains(monkeypatch):
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: "AVX512")
    model, inputs = torch.nn.Sequential(torch.nn.Linear(256, 300)), torch.randn(3, 9, 256)[:, ::2]
    expected = model(inputs)
    use_onednn(model)
    assert isinstance(model[0], OneDnnLinear)
    with torch.inference_mode():
        torch.testing.assert_close(model(inputs), expected)
    assert model(inputs).requires_grad


@pytest.mark.parametrize("first", ["peft", "evaluate", "hf_absa.metrics", "hf_absa.models.heads"])
def test_the_task_is_registered_whatever_imports_transformers(first):
    check = "from transformers.pipelines import check_task; check_task('aspect-sentiment')"
    subprocess.run([sys.executable, "-c", f"import hf_absa, {first}; {check}"], check=True)
