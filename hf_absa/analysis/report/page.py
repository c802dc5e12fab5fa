"""Put the data, the style and the script into one page."""

import base64
import gzip
import hashlib
import json
from importlib.resources import files
from string import Template
from typing import Any

_LIBRARIES = ("vendor/jstat.js", "vendor/stemmer.js")
_SCRIPTS = "statistics data periods search view parts tables topics rating time compare quotes page"


def compress(value: Any) -> bytes:
    return gzip.compress(json.dumps(value, separators=(",", ":"), default=list).encode(), mtime=0)


def render_page(figures: bytes, texts: bytes) -> str:
    """In base64, nothing in a review can turn into markup."""
    own = "\n".join(_asset(f"{name}.js") for name in _SCRIPTS.split())
    script = "\n;".join([*map(_asset, _LIBRARIES), f'(() => {{\n"use strict";\n{own}}})();'])
    style = _asset("report.css")
    # The browser itself then refuses every request, and every script but this one.
    policy = f"default-src 'none'; img-src data:; script-src '{_hash(script)}'; style-src '{_hash(style)}'"
    data = {"figures": base64.b64encode(figures).decode(), "texts": base64.b64encode(texts).decode()}
    return Template(_asset("report.html")).substitute(policy=policy, style=style, script=script, **data)


def _asset(name: str) -> str:
    return files(__package__).joinpath("assets", *name.split("/")).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
