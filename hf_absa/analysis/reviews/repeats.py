"""Tell a review that was posted or exported twice from two people who wrote the same few words."""

import hashlib
import unicodedata
from array import array

from .reading import Review

LONG_TEXT = 80
"""Characters. Two people do not write this much alike. A wide character, as in Chinese, counts as two."""


class Repeats:
    """A review repeats an earlier one if a long text is the same, or the whole row.

    Equal rows prove nothing where the other cells do not tell people apart, as when there are only stars.
    """

    def __init__(self) -> None:
        self._keys = array("Q")
        self._is_long = bytearray()
        self._rows: set[int] = set()
        self._other_cells: set[int] = set()

    def add(self, review: Review) -> None:
        texts = list(review.texts.values())
        words = " ".join(" ".join(texts).casefold().split())
        others = [str(value) for value in review.values if value not in (None, "") and value not in texts]
        row = _digest([words, *others])
        self._rows.add(row)
        self._other_cells.add(_digest(others))
        is_long = _is_long(words)
        self._is_long.append(is_long)
        self._keys.append(_digest([words]) if is_long else row)

    def distances(self) -> list[int]:
        """For each review, how many places before it its first copy stands. 0 for a first copy."""
        rows_tell_people_apart = len(self._other_cells) > max(len(self._rows) / 2, 1)
        first_places: dict[int, int] = {}
        distances = []
        for place, (key, is_long) in enumerate(zip(self._keys, self._is_long, strict=True)):
            if is_long or rows_tell_people_apart:
                distances.append(place - first_places.setdefault(key, place))
            else:
                distances.append(0)
        return distances


def _is_long(text: str) -> bool:
    if len(text) >= LONG_TEXT:
        return True
    wide = sum(unicodedata.east_asian_width(character) == "W" and character.isalpha() for character in text)
    return len(text) + wide >= LONG_TEXT


def _digest(cells: list[str]) -> int:
    return int.from_bytes(hashlib.blake2b(ascii(cells).encode(), digest_size=8).digest())
