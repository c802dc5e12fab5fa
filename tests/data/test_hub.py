"""Push and load through the real clients, against a stand-in for the Hub on the loopback."""

import base64
import hashlib
import json
import os
import re
import subprocess
import sys
import threading
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

import pytest


class DatasetHub(BaseHTTPRequestHandler):
    def reply(self, body, status=200, **headers):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content_Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = unquote(urlsplit(self.path).path)
        if path == "/api/repos/create":
            repo = "{organization}/{name}".format_map(json.loads(body))
            self.server.repos[repo].setdefault(".gitattributes", b"")
            return self.reply({"url": f"http://{self.headers['Host']}/datasets/{repo}"})
        if path.endswith("/objects/batch"):
            objects = json.loads(body)["objects"]
            for item in objects:
                item["actions"] = {"upload": {"href": f"http://{self.headers['Host']}/blobs/{item['oid']}"}}
            return self.reply({"objects": objects})
        if self.command == "PUT":
            self.server.blobs[hashlib.sha256(body).hexdigest()] = body
        if not (match := re.fullmatch(r"(?:/api)?/datasets/(\w+/\w+)/?([\w-]*)/?\w*/?(.*)", path)):
            return self.reply({})
        repo, action, name = match.groups()
        if repo not in self.server.repos:
            return self.reply({}, 404, X_Error_Code="RepoNotFound")
        files = self.server.repos[repo]
        sha = hashlib.sha1(repr(files).encode()).hexdigest()
        entries = [
            {
                "type": "file",
                "path": file,
                "rfilename": file,
                "size": len(data),
                "oid": hashlib.sha1(data).hexdigest(),
            }
            for file, data in files.items()
        ]
        if action == "preupload":
            offered = json.loads(body)["files"]
            for file in offered:
                file.update(
                    uploadMode="lfs" if file["path"].endswith(".parquet") else "regular", shouldIgnore=False
                )
            return self.reply({"files": offered})
        if action == "commit":
            for change in map(json.loads, body.splitlines()):
                if change["key"] == "file":
                    files[change["value"]["path"]] = base64.b64decode(change["value"]["content"])
                elif change["key"] == "lfsFile":
                    files[change["value"]["path"]] = self.server.blobs[change["value"]["oid"]]
                elif change["key"] == "deletedFile":
                    del files[change["value"]["path"]]
            url = f"http://{self.headers['Host']}/datasets/{repo}/commit/{sha}"
            return self.reply({"commitUrl": url, "commitOid": sha})
        if action == "resolve" and name in files:
            return self.reply(files[name], ETag=hashlib.sha1(files[name]).hexdigest(), X_Repo_Commit=sha)
        if action == "resolve":
            return self.reply({}, 404, X_Error_Code="EntryNotFound")
        if action == "tree":
            folders = [{"type": "directory", "path": "data", "oid": sha}] * (
                not name and "README.md" in files
            )
            inside = [entry for entry in entries if entry["path"].startswith(name)]
            return (
                self.reply(folders + inside) if inside else self.reply({}, 404, X_Error_Code="EntryNotFound")
            )
        if action == "paths-info":
            return self.reply(
                [entry for entry in entries if entry["path"] in parse_qs(body.decode())["paths"]]
            )
        return self.reply({"id": repo, "sha": sha, "siblings": entries})

    do_GET = do_HEAD = do_POST = do_PUT = answer


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), DatasetHub) as server:
        server.repos, server.blobs = defaultdict(dict), {}
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


# The clients read their endpoint on import, so they run in a process of their own.
SCRIPT = """
import sys, datasets, pytest
from hf_absa.core import AbsaError
from hf_absa.data import describe, load_absa, push_prepared

datasets.config.USE_PARQUET_EXPORT = False
file = sys.argv[1]
push_prepared(load_absa({"train": file, "test": file}), "ann/tea")
push_prepared(load_absa(file), "ann/tea", source=file)
data = load_absa("ann/tea")
assert data["train"]["aspects"][:] == load_absa(file)["train"]["aspects"][:]
assert describe("ann/tea").name == "reviews.tsv"

data.push_to_hub("ann/copy")
assert load_absa("ann/copy")["train"][:] == data["train"][:]
data.map(lambda _: {"format_version": 2}).push_to_hub("ann/newer")
with pytest.raises(AbsaError, match="format version 2"):
    load_absa("ann/newer")
with pytest.raises(AbsaError, match="the Hub did not give it"):
    load_absa("ann/missing")
"""


def test_push_and_load(hub, labelled_file, tmp_path):
    settings = {
        "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
        "HF_HOME": str(tmp_path / "home"),
        "HF_TOKEN": "made-up",
        "HF_HUB_DISABLE_XET": "1",
        "HF_HUB_DISABLE_TELEMETRY": "1",
        "HF_UPDATE_DOWNLOAD_COUNTS": "0",
        "no_proxy": "127.0.0.1",
    }
    environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")} | settings
    command = [sys.executable, "-c", SCRIPT, str(labelled_file(["good", "bad"]))]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stderr
    assert sorted(hub.repos["ann/tea"]) == [
        ".gitattributes",
        "README.md",
        "data/train-00000-of-00001.parquet",
    ]
