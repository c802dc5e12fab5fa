"""Interruptions, several processes, and files that cannot be written."""

import os
import resource
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from hf_absa.analysis import analyze
from hf_absa.core import AbsaError
from tests.analysis.fake_model import FakeModel
from tests.analysis.files import numbered_reviews, read_csv

pytestmark = pytest.mark.usefixtures("model")

PROGRAM = ["-m", "tests.analysis.fake_model"]
ROOT = Path(__file__).parents[2]


def review(number):
    return f"Great food {number} but in the end rude service"


def interrupt(source, output, at=25, **options):
    def stop(texts):
        if review(at) in texts:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        analyze(source, model=FakeModel(before=stop), output=output, **options)


@pytest.fixture
def source(tmp_path, small_chunks):
    return numbered_reviews(tmp_path / "in.csv", 45)


@pytest.mark.parametrize("format", ["csv", "jsonl", "xlsx", "parquet"])
def test_a_resumed_run_writes_the_same_bytes(format, source, tmp_path, model):
    whole, resumed = tmp_path / f"whole.{format}", tmp_path / f"resumed.{format}"
    analyze(source, model=FakeModel(), output=whole, report=tmp_path / "whole.html")
    interrupt(source, resumed, report=tmp_path / "resumed.html")
    assert not resumed.exists()

    analyze(source, model=model, output=resumed, report=tmp_path / "resumed.html")
    assert model.seen == [review(number) for number in range(20, 45)]
    assert resumed.read_bytes() == whole.read_bytes()
    assert not list(tmp_path.glob("*.partial"))
    assert (tmp_path / "resumed.html").read_bytes() == (tmp_path / "whole.html").read_bytes()


def test_a_killed_process_is_resumed_despite_a_torn_journal(tmp_path, model):
    source, output = numbered_reviews(tmp_path / "in.csv", 2500), tmp_path / "out.csv"
    command = [sys.executable, *PROGRAM, source, "--output", output]
    assert subprocess.run(command, cwd=ROOT, env=os.environ | {"DIE_AT": review(2100)}).returncode == 9
    journal = tmp_path / "out.csv.partial" / "journal.jsonl"
    journal.write_bytes(journal.read_bytes()[:-1])

    analyze(source, output=output)
    assert len(model.seen) == 1500
    analyze(source, output=tmp_path / "whole.csv")
    assert output.read_bytes() == (tmp_path / "whole.csv").read_bytes()


@pytest.mark.parametrize(
    ("version", "options", "what"), [("2", {}, "model"), ("1", {"aspects": "food"}, "options")]
)
def test_another_model_or_other_options_start_again(version, options, what, source, tmp_path, caplog):
    interrupt(source, tmp_path / "out.csv")
    model = FakeModel(version=version)
    analyze(source, model=model, output=tmp_path / "out.csv", **options)
    assert len(model.seen) == 45
    assert f"the {what} changed" in caplog.text


def test_a_changed_input_is_scored_from_the_change(source, tmp_path, model, caplog):
    interrupt(source, tmp_path / "out.csv")
    source.write_text(source.read_text().replace("Great food 15", "Awful food 15").replace("00003", "three"))
    analyze(source, output=tmp_path / "out.csv")
    rows = read_csv(tmp_path / "out.csv")
    assert (len(model.seen), rows[6]["id"], rows[30]["label"]) == (35, "three", "negative")
    assert "The input changed" in caplog.text


def test_an_input_that_changes_during_the_run_is_refused(source, tmp_path):
    def append(texts):
        if review(0) in texts:
            numbered_reviews(source, 46)

    with pytest.raises(AbsaError, match="changed while it was being read"):
        analyze(source, model=FakeModel(before=append), output=tmp_path / "out.csv")


def test_the_input_is_never_overwritten(source, tmp_path):
    before = source.read_bytes()
    (tmp_path / "soft.csv").symlink_to(source)
    (tmp_path / "hard.csv").hardlink_to(source)
    for name in ("in.csv", "soft.csv", "hard.csv"):
        with pytest.raises(AbsaError, match="would overwrite the input"):
            analyze(source, output=tmp_path / name)
    (tmp_path / "page.html").symlink_to(source)
    with pytest.raises(AbsaError, match=r"--report .* would overwrite the input"):
        analyze(source, report=tmp_path / "page.html")
    with pytest.raises(AbsaError, match="would overwrite the input"):
        analyze(["Great food"], aspects=source, output=source)
    assert source.read_bytes() == before


@pytest.mark.parametrize(
    "options", [{"output": "no/out.csv"}, {"report": "no/r.html"}, {"output": "folder.csv"}]
)
def test_an_unwritable_path_is_refused_before_the_work(options, source, tmp_path, model, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("folder.csv").mkdir()
    with pytest.raises(AbsaError, match=f"Cannot write {next(iter(options.values()))}"):
        analyze(source, **options)
    assert model.seen == []


@pytest.mark.parametrize("format", ["csv", "jsonl", "xlsx", "parquet"])
@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_a_full_disk_gives_a_message_and_spares_the_old_results(format, source, tmp_path):
    output = tmp_path / f"out.{format}"
    analyze(source, output=output)
    before = output.read_bytes()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (6000, limits[1]))
    try:
        with pytest.raises(AbsaError, match=rf"Cannot write .*out\.{format}.*File too large"):
            analyze(source, output=output, progress=False)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert output.read_bytes() == before


def test_two_runs_cannot_write_one_file(source, tmp_path):
    def start_another(texts):
        with pytest.raises(AbsaError, match="Another run is writing"):
            analyze(source, output=tmp_path / "out.csv")

    analyze(source, model=FakeModel(before=start_another), output=tmp_path / "out.csv")
    assert len(read_csv(tmp_path / "out.csv")) == 90


def test_two_ranks_share_a_resumed_job_and_write_what_one_does(tmp_path):
    source, output = numbered_reviews(tmp_path / "in.csv", 3500), tmp_path / "out.csv"
    analyze(source, output=tmp_path / "whole.csv", report=tmp_path / "whole.html")
    job = [*PROGRAM, source, "--output", output, "--report", tmp_path / "out.html"]
    interrupt(source, output, at=1500)

    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    launch = ["-m", "accelerate.commands.launch", "--multi_gpu", "--num_processes", "2"]
    launch += ["--main_process_ip", "127.0.0.1", "--main_process_port", str(port)]
    loopback = "lo" if sys.platform == "linux" else "lo0"
    environment = os.environ | {"TRACE": str(tmp_path), "GLOO_SOCKET_IFNAME": loopback}
    subprocess.run([sys.executable, *launch, *job], cwd=ROOT, env=environment, check=True, timeout=300)

    assert [(tmp_path / rank).read_text().split() for rank in "01"] == [["1000", "500"], ["1000"]]
    assert output.read_bytes() == (tmp_path / "whole.csv").read_bytes()
    assert (tmp_path / "out.html").read_bytes() == (tmp_path / "whole.html").read_bytes()
