"""Two real processes against one. test_resume.py launches `-m hf_absa train` itself."""

from functools import cache

import pytest
import torch
from accelerate.commands.config.config_args import load_config_from_file
from safetensors.torch import load_file
from torch.testing import assert_close
from transformers import pipeline

from hf_absa import AbsaError, AbsaTrainer
from tests import tiny
from tests.training.distributed_runs import ARCHITECTURES, CASES, fit, fit_quads
from tests.training.launching import CONFIGS, launch

CLOSE = {"atol": 1e-5, "rtol": 0}


@pytest.fixture(scope="module")
def folder(made_once, encoders, quads_checkpoint):
    def fill(folder):
        result = launch("tests.training.distributed_runs", encoders, folder, quads_checkpoint)
        assert result.returncode == 0, result.stderr[-8000:]

    return made_once("distributed", fill)


@pytest.fixture(scope="module")
def ranks(folder):
    return [torch.load(folder / f"rank-{rank}.pt") for rank in range(2)]


@pytest.fixture(scope="module")
def alone(encoders, tmp_path_factory):
    return cache(lambda case: fit(encoders, tmp_path_factory.mktemp("alone"), case, ranks=1))


def distance(first, second):
    return max(float((first[name] - second[name]).abs().max()) for name in first)


@pytest.mark.parametrize("case", CASES)
def test_two_processes_match_one(ranks, alone, encoders, case):
    expected = alone(case)
    assert distance(expected["weights"], tiny.build(encoders, CASES[case][0])[0].state_dict()) > 1e-3
    assert {"test_loss", "test_accuracy", "test_macro_f1"} <= expected["metrics"].keys()
    for rank in ranks:
        assert_close(rank[case]["weights"], expected["weights"], **CLOSE)
        assert rank[case]["metrics"] == pytest.approx(expected["metrics"], abs=1e-5)
        for found, wanted in zip(rank[case]["losses"], expected["losses"], strict=True):
            assert found == pytest.approx(wanted, rel=1e-4, abs=1e-4)


def test_two_processes_learn_quadruples_as_one_does(ranks, encoders, tmp_path):
    expected = fit_quads(encoders, tmp_path, ranks=1)
    assert distance(expected, tiny.build(encoders, "all-heads")[0].state_dict()) > 1e-3
    for rank in ranks:
        assert_close(rank["quads"], expected, **CLOSE)


def test_every_rank_scores_the_quadruples_of_all(ranks):
    assert [rank["quad_scores"] for rank in ranks] == [pytest.approx((17 / 19, 1))] * 2


def test_the_batches_were_uneven(ranks, alone):
    pairs = list(zip(*(rank["yoro"]["aspects"] for rank in ranks), strict=True))
    assert list(map(sum, pairs)) == alone("yoro")["aspects"]
    assert any(0 < min(pair) < max(pair) for pair in pairs)
    assert any(min(pair) == 0 and max(pair) > 1 for pair in pairs)
    assert (0, 0) in pairs


def test_without_the_other_ranks_negatives_the_weights_differ(ranks, alone):
    assert distance(ranks[0]["ungathered"]["weights"], alone("yoro")["weights"]) > 1e-3


@pytest.mark.parametrize("case", CASES)
def test_predict_keeps_the_order_and_has_each_aspect_once(ranks, alone, case):
    labels = ["negative", "neutral", "positive"]
    expected = [[labels.index(aspect["label"]) for aspect in row["aspects"]] for row in tiny.ROWS[20:31]]
    for seen in (rank[case] for rank in ranks):
        assert [row[row >= 0].tolist() for row in seen["labels"]] == expected
        scored = seen["labels"] >= 0
        assert_close(seen["logits"][scored], alone(case)["logits"][scored], atol=1e-4, rtol=0)


@pytest.mark.parametrize("name", [*ARCHITECTURES, "one-pass-bf16", "pcb-gcn-bf16", "pair-bf16"])
def test_the_command_trains_every_architecture(folder, encoders, name):
    [entry] = pipeline("aspect-sentiment", model=str(folder / name))("Great food.", aspects=["food"])
    assert 0 < entry["score"] < 1
    weight = load_file(folder / name / "model.safetensors")["classifier.bias"]
    assert weight.dtype == torch.float32 and weight.any()  # It starts at zero.
    assert ("| bf16 |" in (folder / name / "README.md").read_text("utf-8")) == name.endswith("bf16")


def test_each_text_is_parsed_once(ranks):
    assert sorted(rank["parsed_by_load_absa"] for rank in ranks) == [0, len(tiny.ROWS[40:])]
    assert [rank["parsed_by_train"] for rank in ranks] == [len(tiny.ROWS), 0]


def test_processes_that_would_train_apart_are_refused(encoders, tmp_path, monkeypatch):
    model, processor = tiny.build(encoders, "pair")
    arguments = tiny.arguments(tmp_path)
    monkeypatch.setenv("WORLD_SIZE", "2")
    monkeypatch.setenv("LOCAL_RANK", "0")
    with pytest.raises(AbsaError, match="use_cpu=True"):
        AbsaTrainer(model, arguments, processing_class=processor)


@pytest.mark.parametrize(
    ("name", "machines", "precision"), [("gpus", 1, "no"), ("gpus-bf16", 1, "bf16"), ("machines", 2, "no")]
)
def test_accelerate_reads_the_configs_that_cannot_run_here(name, machines, precision):
    config = load_config_from_file(str(CONFIGS / f"{name}.yaml"))
    assert (config.num_machines, config.mixed_precision) == (machines, precision)
    assert config.distributed_type == "MULTI_GPU" and config.num_processes == 2 * machines
