import os
from functools import cache
from pathlib import Path

import datasets
import pytest
from filelock import FileLock
from transformers import pipeline

from hf_absa.cli import main
from tests import tiny


@pytest.fixture(scope="session")
def made_once(tmp_path_factory):
    """Fill a folder once, however many workers ask for it."""
    root = tmp_path_factory.getbasetemp()
    root = root.parent if os.environ.get("PYTEST_XDIST_WORKER") else root

    def make(name, fill):
        with FileLock(root / f"{name}.lock"):
            if not (root / f"{name}.done").exists():
                (root / name).mkdir(exist_ok=True)
                fill(root / name)
                (root / f"{name}.done").touch()
        return root / name

    return make


@pytest.fixture(scope="session", autouse=True)
def datasets_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("datasets")
        patch.setattr(datasets.config, "HF_DATASETS_CACHE", folder)
        patch.setenv("HF_DATASETS_CACHE", str(folder))
        yield


@pytest.fixture(scope="session")
def encoders(made_once):
    return made_once("encoders", tiny.write_encoders)


@pytest.fixture(scope="session")
def checkpoint(made_once, encoders):
    """The folder of a variant that has been trained on the example sentences. Treat it as read-only."""
    return lambda name: made_once(f"trained-{name}", lambda folder: tiny.train(encoders, name, folder))


@pytest.fixture(scope="session")
def load_pipeline(checkpoint):
    return cache(lambda name: pipeline("aspect-sentiment", model=str(checkpoint(name)), device="cpu"))


@pytest.fixture(scope="session")
def one_pass_checkpoint(checkpoint):
    return checkpoint("one-pass")


@pytest.fixture(scope="session")
def quads_checkpoint(made_once, encoders):
    """It has learned examples/opinions.csv by heart, through the command."""

    def train(folder):
        data = [f"--{name}={tiny.OPINIONS_FILE}" for name in ("dataset", "validation_dataset")]
        plan = [
            "--max_steps=250",
            "--eval_steps=250",
            "--learning_rate=5e-3",
            "--dropout=0",
            "--weight_averaging=0",
            "--whole_text_words=64",
            "--context_words=64",
        ]
        start = ["train", "--task=quads", f"--encoder={encoders / 'wordpiece'}", f"--output_dir={folder}"]
        assert main([*start, *data, *plan, "--disable_tqdm=true"]) == 0

    return made_once("trained-quads", train)


@pytest.fixture(params=tiny.VARIANTS)
def variant(request):
    """Runs a test for every architecture and every kind of embedding."""
    return request.param


@pytest.fixture
def public_data():
    if not os.environ.get("HF_ABSA_DATA"):
        pytest.skip("HF_ABSA_DATA is not set")
    return Path(os.environ["HF_ABSA_DATA"])
