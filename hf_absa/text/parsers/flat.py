"""The stand-in for a language that has no parser."""

from collections.abc import Sequence

from ...core import Parse
from ..words import find_words


class FlatParser:
    """No phrases, and each word depends on the one before it."""

    def parse(self, texts: Sequence[str]) -> list[Parse]:
        return [
            Parse(words, tuple(range(-1, len(words) - 1)), ("next",) * len(words))
            for words in map(find_words, texts)
        ]
