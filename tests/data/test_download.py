import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import datasets
import pytest

from hf_absa.core import AbsaError
from hf_absa.data import fetch, load_absa
from hf_absa.io import downloads as download

FILES = {
    "twitter/train.raw": "".join(f"Day {n} with $T$\ntea\n{n % 3 - 1}\n" for n in range(20)).encode(),
    "twitter/test.raw": b"Cold $T$\ntea\n-1\n",
}


@pytest.fixture
def served(monkeypatch):
    """Pin made-up files in the place of a benchmark's, and serve them. Tests may change what is served."""
    content = {}
    for file, data in FILES.items():
        pin = {"repository": "a/b", "commit": "c", "path": file, "sha256": hashlib.sha256(data).hexdigest()}
        monkeypatch.setitem(download.pinned_files(), file, pin)
        content[f"/a/b/c/{file}"] = data

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path in content else 404)
            self.end_headers()
            self.wfile.write(content.get(self.path, b""))

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(download, "HOST", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", False)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("HF_ABSA_DATA", raising=False)
        yield content
        server.shutdown()


def test_a_benchmark_is_downloaded_once_and_reported_each_time(served, caplog):
    first = load_absa("twitter")
    assert first.num_rows == {"train": 18, "validation": 2, "test": 1}
    served.clear()
    assert load_absa("Twitter")["train"][:] == first["train"][:]
    assert caplog.text.count("twitter, test: Labels read as: -1 -> negative.") == 2
    assert fetch("twitter/test.raw").read_bytes() == FILES["twitter/test.raw"]


def test_a_changed_download_is_refused_and_not_kept(served, tmp_path):
    served["/a/b/c/twitter/train.raw"] += b"\n"
    with pytest.raises(AbsaError, match=r"train\.raw is not the published file"):
        load_absa("twitter")
    assert not list(tmp_path.rglob("train.raw"))


def test_a_damaged_copy_is_downloaded_again(served):
    fetch("twitter/test.raw").write_bytes(b"Cold")
    assert fetch("twitter/test.raw").read_bytes() == FILES["twitter/test.raw"]


def test_a_failed_download_says_what_to_do(served):
    served.clear()
    with pytest.raises(AbsaError, match=r"Cannot download .*Not Found.*HF_ABSA_DATA"):
        fetch("twitter/test.raw")


def test_offline_mode_downloads_nothing(served, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    with pytest.raises(AbsaError, match="offline mode"):
        fetch("twitter/test.raw")


def test_a_local_folder_is_read_and_checked(served, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_ABSA_DATA", str(tmp_path))
    with pytest.raises(AbsaError, match="does not exist"):
        fetch("twitter/test.raw")
    (path := tmp_path / "twitter/test.raw").parent.mkdir()
    path.write_bytes(b"Cold")
    with pytest.raises(AbsaError, match="not the published file"):
        fetch("twitter/test.raw")
    path.write_bytes(FILES["twitter/test.raw"])
    assert fetch("twitter/test.raw") == path
