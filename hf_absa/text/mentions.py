"""Find where a term stands in a text."""

import unicodedata
from functools import lru_cache

import regex

from ..core import Span

_PIECE = regex.compile(r"(?P<space>[\s\u200b]+)|\X")
# Arabic writes its vowel marks and its stretching stroke at will.
_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\u064b-\u0652\u0640]")
_AFTER_ARABIC_ARTICLE = regex.compile(r"(?<=\b[وف]?(?:[بك]?ال|لل))\w|(?<=\b(?:[وف]|[وف]?[بك]))ال\w")
# Korean has spaces, but joins its particles to the noun.
_UNSPACED = regex.compile(
    r"[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
)


def find_mentions(text: str, term: str) -> list[Span]:
    """Each whole-word mention of `term`, left to right and without overlap.

    Letter case, runs of whitespace and the Unicode normal form make no difference.

    >>> find_mentions("The price of the RICE", "rice")
    [(17, 21)]
    """
    needle = fold(term)
    if not needle:
        return []
    haystack, borders = _fold_with_borders(text)
    mentions = []
    found = haystack.find(needle)
    while found >= 0:
        after = found + len(needle)
        start, end = (found, after) if borders is None else (borders.get(found), borders.get(after))
        if start is not None and end is not None and is_word_edge(text, start) and is_word_edge(text, end):
            mentions.append((start, end))
            found = haystack.find(needle, after)
        else:
            found = haystack.find(needle, found + 1)
    return mentions


def fold(term: str) -> str:
    """The form in which two spellings of one term are equal."""
    if term.isascii():
        return " ".join(term.lower().split())
    return _fold_with_borders(term)[0].strip()


@lru_cache(maxsize=64)
def _fold_with_borders(text: str) -> tuple[str, dict[int, int] | None]:
    """The folded text, and the original offset of each grapheme border in it (None if they are equal)."""
    if text.isascii() and text.isprintable() and "  " not in text:
        return text.lower(), None
    pieces = []
    borders: dict[int, int] = {}
    length = 0
    for match in _PIECE.finditer(text):
        piece = " " if match.lastgroup else _fold_grapheme(match.group())
        borders.setdefault(length, match.start())
        pieces.append(piece)
        length += len(piece)
    borders.setdefault(length, len(text))
    return "".join(pieces), borders


@lru_cache(maxsize=8192)
def _fold_grapheme(grapheme: str) -> str:
    visible = _INVISIBLE.sub("", grapheme).replace("’", "'")
    folded = unicodedata.normalize("NFD", unicodedata.normalize("NFD", visible).casefold())
    return folded.replace("i\u0307", "i").replace("ı", "i")  # Turkish pairs İ with i, and I with ı.


def is_word_edge(text: str, position: int) -> bool:
    """Whether `position` lies between two words and not inside one."""
    if position in (0, len(text)):
        return True
    if not _is_spaced_letter(text[position]):
        return unicodedata.category(text[position]) != "Mn"
    if _AFTER_ARABIC_ARTICLE.match(text, position):
        return True
    before = position - 1
    while before and unicodedata.category(text[before]).startswith("M"):
        before -= 1
    return not _is_spaced_letter(text[before])


def _is_spaced_letter(character: str) -> bool:
    return character.isalnum() and (character.isascii() or not _UNSPACED.match(character))
