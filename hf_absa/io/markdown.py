"""Put users' text into Markdown so that it stays text."""

import html

import regex

# The last two alternatives would start a list, or a bare link.
_MARKUP = regex.compile(r"[\\`*_\[\]|~#$@{}]|^[-+=]|(?<=^\d{1,9}|www)[.)]|:(?=//)")


def escape_markdown(text: str) -> str:
    """One line that shows `text` literally, in a paragraph, a heading or a table cell."""
    return html.escape(_MARKUP.sub(r"\\\g<0>", " ".join(text.split())), quote=False)
