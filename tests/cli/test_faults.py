"""What goes wrong around a command gives one message, or is mended, and loses nothing."""

import io
import resource
import sys
from contextlib import contextmanager
from xml.etree import ElementTree

import datasets
import pytest

from hf_absa import AbsaTrainer, YoroProcessor, load_absa
from hf_absa.cli import main
from tests import tiny
from tests.training.launching import train_command


@contextmanager
def room_for(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def refusal(capsys, words):
    capsys.readouterr()
    assert main(list(map(str, words))) == 2
    return capsys.readouterr().err.rpartition(": error: ")[2]


@pytest.mark.parametrize("file", ["model.safetensors", "optimizer.pt"])
def test_training_on_a_full_disk_resumes_from_what_was_complete(encoders, tmp_path, capsys, file):
    def command(steps):
        flags = {"max_steps": steps, "save_steps": 2, "resume_from_checkpoint": "true"}
        return train_command(encoders, "pair", tmp_path, **flags)

    assert main(command(2)) == 0
    with room_for((tmp_path / "checkpoint-2" / file).stat().st_size - 100):
        assert refusal(capsys, command(4)).startswith(f"Cannot write {tmp_path}")
    assert main(command(4)) == 0
    assert not list(tmp_path.glob("_earlier*"))


@pytest.mark.parametrize("command", ["prepare", "export"])
def test_a_full_disk_spares_the_earlier_output(command, checkpoint, tmp_path, capsys):
    source = ["--dataset", tiny.TRAIN_FILE] if command == "prepare" else ["--model", checkpoint("pair")]
    words = [command, *map(str, source), "--output_dir", str(tmp_path)]
    assert main(words) == 0
    before = {file: file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()}
    with room_for(3000):
        assert refusal(capsys, words).startswith(f"Cannot write {tmp_path}")
    assert {file: file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()} == before


def test_a_damaged_optimizer_is_named_with_the_checkpoint_before_it(encoders, tmp_path, capsys):
    words = train_command(
        encoders, "pair", tmp_path, max_steps=4, save_steps=2, resume_from_checkpoint="true"
    )
    assert main(words) == 0
    file = tmp_path / "checkpoint-4" / "optimizer.pt"
    whole = file.read_bytes()
    for damaged in (whole[:500], b"", whole[:-9000] + bytes(2000) + whole[-7000:]):
        file.write_bytes(damaged)
        message = refusal(capsys, words)
        assert (
            f"{file} is truncated or damaged. The checkpoint before it is {tmp_path}/checkpoint-2" in message
        )
    assert main([*words, f"--resume_from_checkpoint={tmp_path}/checkpoint-2"]) == 0


def test_a_second_run_on_one_folder_is_refused(encoders, tmp_path, capsys, monkeypatch):
    def start_another(trainer, *args):
        assert refusal(capsys, words).startswith(f"Another run is writing {tmp_path}")
        raise KeyboardInterrupt

    words = train_command(encoders, "pair", tmp_path, max_steps=1)
    with monkeypatch.context() as patch:
        patch.setattr(AbsaTrainer, "train", start_another)
        assert main(words) == 130
    assert main(words) == 0


@pytest.mark.parametrize("kind", ["graphs", "benchmarks"])
def test_a_cut_off_file_in_the_cache_is_made_again(kind, tmp_path, monkeypatch, request):
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path)
    source = [tiny.TRAIN_FILE, YoroProcessor()] if kind == "graphs" else ["rest15"]
    if kind == "benchmarks":
        request.getfixturevalue("public_data")
    expected = load_absa(*source)["train"][:]
    files = [file for file in (tmp_path / "hf_absa" / kind).rglob("*") if file.suffix in {".arrow", ".json"}]
    assert files
    for file in files:
        file.write_bytes(file.read_bytes()[:300])
        assert load_absa(*source)["train"][:] == expected


def test_explain_writes_utf8_to_any_standard_output(checkpoint, monkeypatch):
    model = str(checkpoint("yoro"))
    monkeypatch.setattr(sys, "stdout", stream := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert main(["explain", "Great crème 屏", "--aspects", "crème", "--model", model]) == 0
    stream.flush()
    assert {"crème", "屏"} <= set(ElementTree.fromstring(stream.buffer.getvalue()).itertext())
