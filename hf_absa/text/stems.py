"""Rough stems, for telling whether two wordings in any language share their words."""

from functools import lru_cache
from itertools import pairwise

import regex

from .function_words import FUNCTION_WORDS

_LETTERS_OF_A_STEM = 5
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
WORD = regex.compile(rf"[{_UNSPACED}]\p{{M}}*|[[\w]--[{_UNSPACED}]]+(?:['’][a-zA-Z]+)?", regex.VERSION1)


def words_of(text: str) -> list[str]:
    return WORD.findall(text)


@lru_cache(maxsize=20_000)
def stems_of(text: str) -> frozenset[str]:
    """The first letters of its content words, which "recline" and "reclining" share in most languages."""
    words = [word for word in words_of(text.lower()) if word not in FUNCTION_WORDS]
    # "Leg room" is "legroom".
    words += [first + second for first, second in pairwise(words) if len(first) <= 3]
    return frozenset(word.removeprefix("un")[:_LETTERS_OF_A_STEM].removesuffix("s") for word in words)
