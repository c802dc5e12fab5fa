"""The order of the set-up's routes. No installer runs here, and nothing is fetched."""

import io
import sys
from types import SimpleNamespace

import pytest

from scripts import install_spacy_model, install_torch


def record_commands(monkeypatch, script, *, failing):
    commands = []

    def run(command, **options):
        commands.append(" ".join(command))
        return SimpleNamespace(returncode=int(any(part in commands[-1] for part in failing)))

    monkeypatch.setattr(script, "subprocess", SimpleNamespace(run=run))
    monkeypatch.setattr(script, "find_spec", lambda name: None)
    return commands


@pytest.mark.parametrize(
    ("gpu", "failing", "last"),
    [
        (True, [], "--quiet {torch}"),
        (False, [], "--quiet {torch}+cpu"),
        (False, ["+cpu"], "--torch-backend cpu {torch}"),
        (False, ["cpu"], "--quiet {torch}"),
    ],
)
def test_the_cpu_build_is_preferred_without_a_gpu(monkeypatch, gpu, failing, last):
    commands = record_commands(monkeypatch, install_torch, failing=failing)
    monkeypatch.setattr(install_torch, "sys", SimpleNamespace(platform="linux", executable="py", stderr=None))
    monkeypatch.setattr(install_torch, "has_gpu", lambda: gpu)
    install_torch.main()
    assert commands[-1].endswith(last.format(torch=install_torch.TORCH))


@pytest.fixture
def commands_without_conda(monkeypatch):
    monkeypatch.setattr(sys, "argv", ["install_spacy_model.py", "en_core_web_sm"])
    monkeypatch.setattr(install_spacy_model, "shutil", SimpleNamespace(which=lambda name: name))
    return record_commands(monkeypatch, install_spacy_model, failing=["micromamba"])


def test_spacy_download_follows_a_failure_of_conda_forge(monkeypatch, commands_without_conda):
    monkeypatch.setattr(install_spacy_model, "urlopen", lambda url, timeout: io.BytesIO())
    install_spacy_model.main()
    assert commands_without_conda[-1].endswith("spacy download en_core_web_sm")


def test_an_unreachable_download_is_not_started(monkeypatch, commands_without_conda):
    def time_out(url, timeout):
        raise TimeoutError

    monkeypatch.setattr(install_spacy_model, "urlopen", time_out)
    with pytest.raises(SystemExit, match="Could not install en_core_web_sm"):
        install_spacy_model.main()
    assert len(commands_without_conda) == 1
