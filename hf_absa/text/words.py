"""Words found by rule, for when no parser runs, and moving between words and characters."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise

import regex

from ..core import Span

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
# The caps keep any one word from filling an encoder's input.
_WORD = regex.compile(
    r"\p{Katakana}[\p{Katakana}\p{M}ーｰﾞﾟ]{0,39}"  # As in Unicode's word boundaries.
    rf"|[[\p{{L}}\p{{N}}]--[{_UNSPACED}]][[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED}]]{{0,39}}"
    r"|[^\s\x1c-\x1f\u200b][\p{M}\p{Emoji_Modifier}]{0,7}",
    regex.VERSION1,
)
_ASCII_WORD = re.compile(r"[A-Za-z0-9]{1,40}|\S")


def find_words(text: str) -> tuple[Span, ...]:
    """Runs of letters and digits, and every other visible character alone.

    >>> find_words("Wi-Fi 很好")
    ((0, 2), (2, 3), (3, 5), (6, 7), (7, 8))
    >>> find_words("デザートは")
    ((0, 4), (4, 5))
    """
    return tuple([match.span() for match in (_ASCII_WORD if text.isascii() else _WORD).finditer(text)])


def split_words(words: Sequence[Span], spans: Iterable[Span]) -> tuple[Span, ...]:
    """Cut the words wherever a span begins or ends inside one."""
    cuts: dict[int, set[int]] = {}
    for span in spans:
        for border in span:
            word = bisect_left(words, (border,)) - 1
            if word >= 0 and border < words[word][1]:
                cuts.setdefault(word, set()).add(border)
    if not cuts:
        return tuple(words)
    return tuple(
        piece
        for word, (start, end) in enumerate(words)
        for piece in pairwise((start, *sorted(cuts.get(word, ())), end))
    )


def word_span(words: Sequence[Span], span: Span) -> Span:
    """The words that overlap some characters, or else the one nearest word."""
    first = bisect_right(words, span[0], key=lambda word: word[1])
    first = min(first, len(words) - 1)
    return first, max(bisect_left(words, (span[1],)), first + 1)
