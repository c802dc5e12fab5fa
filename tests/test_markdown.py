import pytest
from markdown_it import MarkdownIt

from hf_absa.io.markdown import escape_markdown

TEXTS = [
    "<script>alert(1)</script>",
    "[menu](https://example.com) ![x](y)",
    "# *big* __bold__ `code` ~~gone~~",
    "- item",
    "1. item",
    "2024) item",
    "> quote &amp; more",
    "a | b \\",
    "one\n\n---\ntwo",
    "``` fence",
]


def inline_parts(markdown):
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(markdown)
    assert [token.type for token in tokens] == ["paragraph_open", "inline", "paragraph_close"]
    return [(child.type, child.content) for child in tokens[1].children]


@pytest.mark.parametrize("text", TEXTS)
def test_escaped_text_renders_as_itself(text):
    assert inline_parts(escape_markdown(text)) == [("text", " ".join(text.split()))]
