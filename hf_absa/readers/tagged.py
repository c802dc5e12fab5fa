"""PyABSA's .atepc: a word, its BIO tag and its polarity on each line, and a copy of the text per aspect."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from .records import BadRow, Mention, Record, join_words, shorten
from .text import read_lines

TAGGED_WORD = re.compile(r"(\S*)[ \t]+(O|[BI]-ASP)[ \t]+(\S(?:.*\S)?)")
_NOT_THIS_COPY = ("-100", "-999")


def read_tagged(path: Path, encoding: str | None) -> Iterator[Record | BadRow]:
    for filled, block in groupby(read_lines(path, encoding), key=lambda line: bool(line[1].strip())):
        if filled:
            yield _record(list(block))


def _record(lines: list[tuple[int, str]]) -> Record | BadRow:
    words: list[str] = []
    aspects: list[tuple[int, int, str]] = []
    for number, line in lines:
        match = TAGGED_WORD.fullmatch(line.strip()) or TAGGED_WORD.fullmatch(" " + line.strip())
        if not match:
            return BadRow(
                number, f"expected a word, O, B-ASP or I-ASP, and a polarity, found {shorten(line)}"
            )
        word, tag, label = match.groups()
        if not word:  # The tokeniser kept a run of spaces as a word.
            continue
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
