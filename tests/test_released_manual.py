"""Programs written against release 0.1 keep working. The files in `frozen/manual-0.1` never change."""

import csv
import inspect
import json
import pkgutil
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import hf_absa
from hf_absa.cli import main
from tests import tiny
from tests.loopback_hub import serve
from tests.test_manual import ENCODER, run_with_ray

RELEASE = Path(__file__).parent / "frozen" / "manual-0.1"
PROGRAMS = RELEASE / "programs"
FLAGS, SIGNATURES = (json.loads((RELEASE / f"{name}.json").read_bytes()) for name in ("flags", "signatures"))
NEED_MORE = {"datasets_1", "datasets_2", "sharing_1", "speed_2"}


@pytest.fixture(autouse=True)
def in_a_clone(tmp_path, monkeypatch):
    shutil.copytree(RELEASE / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


def with_tiny_encoders(file, encoders):
    code = file.read_text("utf-8").replace(ENCODER, str(encoders / "wordpiece"))
    return code.replace("en_core_web_md", str(encoders / "vectors.txt"))


@pytest.mark.parametrize("name", sorted({file.stem for file in PROGRAMS.glob("*.py")} - NEED_MORE))
def test_a_program(name, encoders):
    exec(with_tiny_encoders(PROGRAMS / f"{name}.py", encoders), {})


def test_the_training_demo(encoders, capsys):
    program = Path("examples/train_and_predict.py")
    program.write_text(with_tiny_encoders(program, encoders), "utf-8")
    runpy.run_path(str(program))
    assert "  noodles: " in capsys.readouterr().out


def test_the_ray_program():
    run_with_ray((PROGRAMS / "speed_2.py").read_text("utf-8"))


def test_the_programs_for_data_and_the_hub(checkpoint, tmp_path):
    """Small files stand in for the benchmarks, and a loopback server for the Hub."""
    Path("labelled.csv").write_text("text,aspect,label\nHot tea,tea,positive\n")
    for split in ("train", "test"):
        shutil.copy(tiny.TRAIN_FILE, f"{split}.xml")
    before = f"""
import transformers, hf_absa
from hf_absa import load_absa
absa = transformers.pipeline("aspect-sentiment", model={str(checkpoint("pair"))!r})
absa.push_to_hub("you/reviews")
processor = absa.processor
hf_absa.push_prepared(load_absa("train.xml"), "you/data")
"""
    code = "".join(
        (PROGRAMS / f"{name}.py").read_text() for name in ("datasets_2", "datasets_1", "sharing_1")
    )
    for benchmark in ('"mams"', '"rest14"'):
        code = code.replace(benchmark, '"train.xml"')
    Path("program.py").write_text(f"import os\nos.chdir({str(tmp_path)!r})\n{before}{code}")
    with serve() as hub:
        hub.run(tmp_path / "program.py", home=tmp_path / "home")
    assert "your-name/mams-graphs" in "".join(hub.commits)


@pytest.mark.parametrize(
    ("name", "made"),
    [
        ("analysing", "report.html"),
        ("api", "graph.svg"),
        ("pcb-gcn", "out/model.safetensors"),
        ("speed", "out/results.csv"),
        ("training", "out/results.csv"),
    ],
)
def test_commands(name, made, encoders):
    script = with_tiny_encoders(PROGRAMS / f"{name}.sh", encoders).replace("rest14", "examples/train.jsonl")
    for line in script.splitlines():
        assert main(shlex.split(line)[1:]) == 0
    assert Path(made).stat().st_size


@pytest.mark.parametrize("command", FLAGS)
def test_every_flag_is_still_there(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    assert set(FLAGS[command].split()) <= set(capsys.readouterr().out.replace(",", " ").split())


def test_the_module_runs_as_a_command():
    assert b"predict" in subprocess.check_output([sys.executable, "-m", "hf_absa", "--help"])


@pytest.mark.parametrize("path", SIGNATURES)
def test_every_name_takes_its_arguments(path):
    found = pkgutil.resolve_name(path)
    by_place, _, by_name = (part.split() for part in SIGNATURES[path].partition("*"))
    if path.endswith("Config"):
        assert set(by_name) <= set(found.option_names())
    elif by_place or by_name:
        names = list(inspect.signature(found.__init__ if inspect.isclass(found) else found).parameters)
        assert [name for name in names if name != "self"][: len(by_place)] == by_place
        assert set(by_name) <= set(names)


@pytest.mark.parametrize(
    ("flags", "added"),
    [
        ("", "row aspect start end label score opinions"),
        ("--aspects examples/topics.txt", "row aspect topic start end label score opinions"),
        (
            "--all-scores --min-score 0.5",
            "row aspect start end label score opinions score_negative score_neutral score_positive unsure",
        ),
    ],
)
def test_the_columns_of_results(flags, added):
    assert main(["predict", "examples/reviews.csv", "--output", "results.csv", *flags.split()]) == 0
    with Path("results.csv").open(encoding="utf-8-sig") as file:
        assert next(csv.reader(file)) == ["id", "product", "month", "review", *added.split()]


def test_the_keys_of_results(capsys):
    assert main(["predict", "examples/reviews.csv", "--quiet"]) == 0
    record = json.loads(capsys.readouterr().out.splitlines()[0])
    assert list(record) == ["id", "product", "month", "review", "aspects"]
    assert list(record["aspects"][0]) == ["aspect", "start", "end", "label", "score", "opinions"]
    assert list(record["aspects"][0]["opinions"][0]) == ["word", "start", "end"]
    assert list(hf_absa.analyze(["Hot tea."], progress=False))[:3] == ["text", "row", "aspect"]


def test_the_keys_of_scores(capsys):
    assert main(["evaluate", "--model", "starter", "--dataset", "examples/train.jsonl"]) == 0
    measures = [
        f"{m}_{part}" for m in ("extraction", "end_to_end", "pair") for part in ("precision", "recall", "f1")
    ]
    keys = "accuracy macro_f1 aspects texts per_label confusion_matrix accuracy_by_aspect_count all_correct"
    assert {*keys.split(), "calibration_error", *measures} <= set(json.loads(capsys.readouterr().out))
