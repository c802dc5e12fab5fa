"""Training, the pipeline and the job on a GPU give what they give on the CPU."""

import pytest
import torch
from torch.nn.modules.module import register_module_forward_hook

from hf_absa import analyze
from hf_absa.cli import main
from hf_absa.inference.loading import load_predictor
from tests import tiny
from tests.training.launching import train_command


def needs(device, is_there):
    return pytest.param(device, marks=pytest.mark.skipif(not is_there, reason=f"There is no {device} device"))


GPUS = [needs("cuda", torch.cuda.is_available()), needs("mps", torch.backends.mps.is_available())]
HALVES = ["bfloat16", "float16"]


@pytest.mark.parametrize("device", GPUS)
def test_the_job_in_float32(quads_checkpoint, device):
    assert_like_the_cpu(quads_checkpoint, device, "float32", tolerance=1e-3)


@pytest.mark.parametrize("dtype", HALVES)
@pytest.mark.parametrize("device", ["cpu", *GPUS])
def test_the_job_in_half_precision(quads_checkpoint, device, dtype):
    assert_like_the_cpu(quads_checkpoint, device, dtype, tolerance=0.1)


@pytest.mark.parametrize("dtype", HALVES)
@pytest.mark.parametrize("device", ["cpu", *GPUS])
def test_the_starter_gives_a_padded_text_its_topics_in_half_precision(device, dtype):
    texts = ["The soup was cold.", "The waiter was rude to us, and the wine was far too expensive."]
    absa = load_predictor("starter", device=device, dtype=dtype)
    assert absa.model.dtype == getattr(torch, dtype)
    short, long = absa(texts, topics=["food", "service", "price"], quotes=True)
    assert [(entry["topic"], entry["label"]) for entry in short] == [("food", "negative")]
    assert [entry["topic"] for entry in long] == ["service", "price"]


@pytest.mark.parametrize("dtype", HALVES)
@pytest.mark.parametrize("device", ["cpu", *GPUS])
def test_each_architecture_in_half_precision(checkpoint, variant, device, dtype):
    def scores(**options):
        found = load_predictor(checkpoint(variant), **options)(tiny.ROWS, top_k=None)
        return [entry["scores"]["positive"] for entries in found for entry in entries]

    assert scores(device=device, dtype=dtype) == pytest.approx(scores(device="cpu"), abs=0.1)


def assert_like_the_cpu(quads_checkpoint, device, dtype, tolerance):
    asked = {"model": quads_checkpoint, "topics": True, "per_opinion": True, "ignore_given_aspects": True}
    expected = analyze(tiny.OPINIONS_FILE, device="cpu", **asked)
    used = set()

    def watch(module, inputs, output):
        if isinstance(module, torch.nn.Linear):
            used.add((output.device.type, output.dtype))

    with register_module_forward_hook(watch):
        found = analyze(tiny.OPINIONS_FILE, device=device, dtype=dtype, **asked)
    assert used == {(device, getattr(torch, dtype))}
    names = [f"predicted_{name}" for name in ("aspect", "topic", "label")]
    assert found[names].equals(expected[names]) and found["predicted_topic"].nunique() > 1
    assert list(found["score"]) == pytest.approx(list(expected["score"]), abs=tolerance, nan_ok=True)


# One case stands on the CPU, so that the test itself is run everywhere.
@pytest.mark.parametrize("device", ["cpu", *GPUS])
@pytest.mark.parametrize("name", ["one-pass", "pcb-gcn", "pair"])
def test_training_and_the_pipeline(encoders, name, device, tmp_path):
    if device == "cpu" and name != "pair":
        pytest.skip("The CPU trains this architecture in other tests")
    plan = {"max_steps": 150, "learning_rate": 5e-3, "dropout": 0, "validation_dataset": tiny.TRAIN_FILE}
    plan |= {"use_cpu": device == "cpu", "bf16": device == "cuda"}
    assert main(train_command(encoders, name, tmp_path, **plan)) == 0
    assert_it_has_learned(tmp_path, device)


@pytest.mark.parametrize("turns", [False, True], ids=["both", "turns"])
@pytest.mark.parametrize("precision", ["bf16", "fp16"])
@pytest.mark.parametrize("device", GPUS[:1])
def test_adversarial_distillation_in_half_precision(checkpoint, encoders, device, precision, turns, tmp_path):
    plan = {"max_steps": 150, "learning_rate": 5e-3, "dropout": 0, "validation_dataset": tiny.TRAIN_FILE}
    plan |= {"use_cpu": False, precision: True, "adversarial_radius": 0.2, "adversarial_turns": turns}
    assert main(train_command(encoders, "yoro", tmp_path, teachers=checkpoint("pair"), **plan)) == 0
    assert_it_has_learned(tmp_path, device)


def assert_it_has_learned(folder, device):
    absa = load_predictor(folder, device=device)
    pairs = [pair for row in tiny.ROWS for pair in zip(absa(row), row["aspects"], strict=True)]
    assert absa.model.device.type == device
    assert sum(entry["label"] == aspect["label"] for entry, aspect in pairs) > 0.8 * len(pairs)
