"""Hu and Liu's customer reviews: `lens[+3],menu[-2]##` and then a sentence."""

import re
from collections.abc import Iterator
from pathlib import Path

from ...io.cells import shorten
from ...io.text import read_lines
from ...text.locate import Mention
from ...text.mentions import find_mentions
from .records import BadRow, Found, Record

# The other lines of such a file are its comments and the reviews' titles.
LINE = re.compile(r"(?P<features>(?:[^#\[]*+\[[^#\]]*+\])*+)[\s,]*+##(?P<text>.*)|\*.*|\[t\].*")
_FEATURE = re.compile(r"([^,\[\]]+)\[\s*([+-])\d?\s*\]")


def read_rated(path: Path, encoding: str | None) -> Iterator[Found]:
    for number, line in read_lines(path, encoding):
        if (match := LINE.fullmatch(line.strip())) and match["text"] is not None:
            rated, text = _FEATURE.findall(match["features"]), match["text"].strip()
            mentions = tuple(
                Mention(term.strip(), label="positive" if sign == "+" else "negative")
                for term, sign in rated
                if find_mentions(text, term)
            )
            # A feature may be given by its stem, and then its words stand in the text unmarked.
            unnamed = len(rated) - len(mentions)
            yield Record(
                number, text, (*mentions, *[Mention(is_unnamed=True)] * unnamed), marks_all=not unnamed
            )
        elif line.strip() and not match:
            yield BadRow(number, f"expected features such as lens[+3], ## and a text, found {shorten(line)}")
