"""Gather the opinion phrases that say the same: "very cramped", "Cramped" and "a bit cramped"."""

import re
from functools import lru_cache

import snowballstemmer

from ...core import Span

_NEGATION = re.compile(r"\b(?:cannot|never|\w+n ?['’] ?t|(?:do|does|did|is|was|would|could|ca)nt)\b")
_NEGATION_BEFORE = re.compile(
    r"\b(?:not|no|never|cannot|hardly|barely|\w+n['’]t) (?:(?:very|so|too|that|really|an?|the|be) )?\Z",
    re.IGNORECASE,
)
_WITHOUT_WEIGHT = re.compile(
    r"\b(?:very|really|so|extremely|quite|pretty(?= \w)|rather|fairly|incredibly|absolutely|super(?= \w)"
    r"|highly|totally|truly|definitely|just|somewhat|slightly|a (?:little )?bit|a little|at all|an?|the"
    r"|is|are|was|were|be|been|do|does|did|would|will|i|it)\b"
)
_STEMMER = snowballstemmer.stemmer("english")


def with_negation(text: str, span: Span) -> Span:
    """A model that marks single words gives "good" for "not good"."""
    before = _NEGATION_BEFORE.search(text, max(span[0] - 24, 0), span[0])
    return (before.start() if before else span[0]), span[1]


def reason_key(phrase: str) -> str:
    """Equal for phrases that differ in degree or in their words' endings, and never across a negation.

    >>> [reason_key(phrase) for phrase in ("Doesn't work", "not working at all", "works", "so")]
    ['not work', 'not work', 'work', 'so']
    """
    plain = _WITHOUT_WEIGHT.sub("", _NEGATION.sub("not", phrase.casefold()))
    return " ".join(map(_stem, re.findall(r"\w+", plain))) or phrase.casefold()


@lru_cache(maxsize=1 << 15)
def _stem(word: str) -> str:
    return _STEMMER.stemWord(word)
