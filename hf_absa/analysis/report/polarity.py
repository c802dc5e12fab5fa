"""Which of a model's labels are praise and which are complaint."""

import re
from collections.abc import Sequence

from ...core import POLARITIES

_SIGNS = {
    "positive": 1,
    "pos": 1,
    "good": 1,
    "praise": 1,
    "negative": -1,
    "neg": -1,
    "bad": -1,
    "complaint": -1,
}


def signs(labels: Sequence[str]) -> list[int] | None:
    """1, -1 or 0 for each label. None unless their names show both sides: 0/1/2 could mean anything."""
    if sorted(labels) in (["-1", "1"], ["-1", "0", "1"]):
        return [int(label) for label in labels]
    found = [_sign(label) for label in labels]
    # A small file of results may happen to hold one side only.
    return found if {1, -1} <= set(found) or set(labels) <= set(POLARITIES) else None


def _sign(label: str) -> int:
    words = re.findall(r"[a-z]+", label.lower())
    return 0 if {"not", "non"} & set(words) else sum({_SIGNS.get(word, 0) for word in words})
