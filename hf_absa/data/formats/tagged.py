"""PyABSA's .atepc: a word, its BIO tag and its polarity on each line, and a copy of the text per aspect."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from ...io.cells import shorten
from ...io.text import read_lines
from ...text.locate import Mention
from .records import BadRow, Found, Record, join_words

TAGGED_WORD = re.compile(r"(\S*)[ \t]+(O|[BI]-ASP)[ \t]+(\S(?:.*\S)?)")
_NOT_THIS_COPY = ("-100", "-999")


def read_tagged(path: Path, encoding: str | None) -> Iterator[Found]:
    for filled, block in groupby(read_lines(path, encoding), key=lambda line: bool(line[1].strip())):
        if filled:
            yield _record(list(block))


def _record(lines: list[tuple[int, str]]) -> Record | BadRow:
    words: list[str] = []
    aspects: list[tuple[int, int, str]] = []
    # Outside aspects stands a filler: -100 as a rule, but in some files -1 or the text's own label.
    fillers = Counter(line.split()[-1] for _, line in lines if " O " in " ".join(["", *line.split()]))
    filler = max(fillers, key=lambda label: (label in _NOT_THIS_COPY, fillers[label]), default=None)
    for number, line in lines:
        match = TAGGED_WORD.fullmatch(line.strip()) or TAGGED_WORD.fullmatch(" " + line.strip())
        if not match:
            return BadRow(
                number, f"expected a word, O, B-ASP or I-ASP, and a polarity, found {shorten(line)}"
            )
        word, tag, label = match.groups()
        if not word:  # The tokeniser kept a run of spaces as a word.
            continue
        if tag == "O" and label not in (filler, *_NOT_THIS_COPY):
            return BadRow(number, f"the word {word!r} is outside any aspect, but has the label {label!r}")
        if tag == "I-ASP" and aspects and aspects[-1][1] == len(words) - 1:
            first, _, opening_label = aspects.pop()
            if label != opening_label and not {label, opening_label} & set(_NOT_THIS_COPY):
                return BadRow(number, f"one aspect is both {opening_label!r} and {label!r}")
            aspects.append((first, len(words), label if opening_label in _NOT_THIS_COPY else opening_label))
        elif tag != "O":
            aspects.append((len(words), len(words), label))
        words.append(word)
    text, offsets = join_words(words)
    mentions = tuple(
        Mention(None, offsets[first][0], offsets[last][1], label)
        for first, last, label in aspects
        if label not in _NOT_THIS_COPY
    )
    return Record(lines[0][0], text, mentions, partial=True)
