import pytest

from hf_absa.data.formats.options import ReadOptions
from hf_absa.data.formats.sources import read_source


@pytest.fixture
def read(tmp_path):
    """Read text or bytes from a file whose name says nothing about its format."""

    def run(content, name="data", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_source(path, ReadOptions(**options))

    return run


@pytest.fixture
def terms(read):
    """Each example as its text and its (term, start, label) triples."""

    def run(content, **options):
        return [
            (e.text, [(e.text[a.start : a.end], a.start, a.label) for a in e.aspects])
            for e in read(content, **options).examples
        ]

    return run
