import datasets
import pytest


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)


@pytest.fixture
def labelled_file(tmp_path):
    """Write a table with one made-up text for each label."""

    def write(labels, name="reviews.tsv"):
        rows = "".join(f"Visit {number} had tea\ttea\t{label}\n" for number, label in enumerate(labels))
        (tmp_path / name).write_text("text\tterm\tlabel\n" + rows, encoding="utf-8")
        return tmp_path / name

    return write
