"""The words around a mention, with the aspect and its opinion words marked."""

import re
from collections.abc import Mapping
from itertools import groupby
from typing import Any

from ...text.markup import PlainText

PLAIN, ASPECT, OPINION = 0, 1, 2
CONTEXT = 110
"""How many characters may stand on each side of the aspect."""
_MAX_ASPECT = 200
_SENTENCE_END = re.compile(r"[.!?]\s+|[\n。！？]")
_SPACE = re.compile(r"\s+")


def quote(text: str, finding: Mapping[str, Any]) -> list[int | str]:
    """Kinds and pieces in turn. Pieces are sent, since JavaScript counts characters in another way."""
    is_named = finding["start"] is not None
    # An unnamed subject is quoted around its opinion or, with no words at all, from the start.
    centre = finding if is_named else next(iter(finding.get("opinions") or ()), {"start": 0, "end": 0})
    start, end = centre["start"], min(centre["end"], centre["start"] + _MAX_ASPECT)
    first, last = _left_edge(text, start), _right_edge(text, end)
    kinds = [PLAIN] * (last - first)
    marks = [(opinion["start"], opinion["end"], OPINION) for opinion in finding.get("opinions") or ()]
    for left, right, kind in [*marks, *[(start, end, ASPECT)] * is_named]:
        left, right = max(left, first) - first, min(right, last) - first
        if left < right:
            kinds[left:right] = [kind] * (right - left)

    pieces: list[int | str] = [PLAIN, "… "] if first else []
    position = first
    for kind, run in groupby(kinds):
        length = len(list(run))
        pieces += [kind, PlainText(text[position : position + length]).text]
        position += length
    return pieces if last == len(text) else [*pieces, PLAIN, " …"]


def _left_edge(text: str, start: int) -> int:
    limit = start - CONTEXT
    if limit <= 0:
        return 0
    border = _SENTENCE_END.search(text, limit, start) or _SPACE.search(text, limit, start)
    return border.end() if border else limit


def _right_edge(text: str, end: int) -> int:
    limit = end + CONTEXT
    if limit >= len(text):
        return len(text)
    sentences = [border.start() + 1 for border in _SENTENCE_END.finditer(text, end, limit)]
    return (sentences or [border.start() for border in _SPACE.finditer(text, end, limit)] or [limit])[-1]
