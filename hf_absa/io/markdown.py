"""Put users' text into Markdown so that it stays text."""

import html

import regex

# The last two alternatives would start a list, or a bare link.
_MARKUP = regex.compile(r"[\\`*_\[\]|~#$@{}]|^[-+=]|(?<=^\d{1,9}|www)[.)]|:(?=//)")


def escape_markdown(text: str) -> str:
    """One line that shows `text` literally, in a paragraph, a heading or a table cell."""
    return html.escape(_MARKUP.sub(r"\\\g<0>", " ".join(text.split())), quote=False)


def code_span(text: str) -> str:
    """`text` as inline code on one line. In a table cell, where `|` ends even code, use `escape_markdown`."""
    line = " ".join(text.split()) or " "
    fence = "`" * (max(map(len, regex.findall("`+", line)), default=0) + 1)
    padding = " " if "`" in line else ""
    return f"{fence}{padding}{line}{padding}{fence}"
