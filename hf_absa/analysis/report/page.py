"""Put the data, the style and the script into one page."""

import base64
import hashlib
import json
from importlib.resources import files
from string import Template
from typing import Any

_SCRIPTS = ("data.js", "parts.js", "detail.js", "page.js")


def embed(value: Any) -> str:
    """JSON without a "<", which nothing in a review can turn into markup."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return text.replace("<", "\\u003c").encode(errors="backslashreplace").decode()


def render_page(data: dict[str, Any]) -> str:
    script = '"use strict";\n' + "\n".join(map(_asset, _SCRIPTS))
    style = _asset("report.css")
    # The browser itself then refuses every request, and every script but this one.
    policy = f"default-src 'none'; img-src data:; script-src '{_hash(script)}'; style-src '{_hash(style)}'"
    return Template(_asset("report.html")).substitute(
        policy=policy, style=style, script=script, data=embed(data)
    )


def _asset(name: str) -> str:
    return files(__package__).joinpath("assets", name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
