"""Training, the pipeline and the job on a GPU give what they give on the CPU."""

import pytest
import torch

from hf_absa import analyze
from hf_absa.cli import main
from hf_absa.inference.loading import load_predictor
from tests import tiny
from tests.training.launching import train_command


def needs(device, is_there):
    return pytest.param(device, marks=pytest.mark.skipif(not is_there, reason=f"There is no {device} device"))


# The CPU stands among them, so that these tests themselves are run everywhere.
pytestmark = pytest.mark.parametrize(
    "device",
    ["cpu", needs("cuda", torch.cuda.is_available()), needs("mps", torch.backends.mps.is_available())],
)


@pytest.mark.parametrize(("dtype", "tolerance"), [("float32", 1e-3), ("bfloat16", 0.1)])
def test_the_job_with_topics(quads_checkpoint, device, dtype, tolerance):
    asked = {"model": quads_checkpoint, "topics": True, "per_opinion": True, "ignore_given_aspects": True}
    expected = analyze(tiny.OPINIONS_FILE, device="cpu", **asked)
    found = analyze(tiny.OPINIONS_FILE, device=device, dtype=dtype, **asked)
    names = [f"predicted_{name}" for name in ("aspect", "topic", "label")]
    assert found[names].equals(expected[names]) and found["predicted_topic"].nunique() > 1
    assert list(found["score"]) == pytest.approx(list(expected["score"]), abs=tolerance, nan_ok=True)


@pytest.mark.parametrize("name", ["one-pass", "pcb-gcn", "pair"])
def test_training_and_the_pipeline(encoders, name, device, tmp_path):
    plan = {"max_steps": 150, "learning_rate": 5e-3, "dropout": 0, "validation_dataset": tiny.TRAIN_FILE}
    plan |= {"use_cpu": device == "cpu", "bf16": device == "cuda"}
    assert main(train_command(encoders, name, tmp_path, **plan)) == 0
    absa = load_predictor(tmp_path, device=device)
    pairs = [pair for row in tiny.ROWS for pair in zip(absa(row), row["aspects"], strict=True)]
    assert absa.model.device.type == device
    assert sum(entry["label"] == aspect["label"] for entry, aspect in pairs) > 0.8 * len(pairs)
