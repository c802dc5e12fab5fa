"""Carry a parse over to other words, or to a part of its text."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

from ..core import Constituent, Parse, Span
from .words import split_words


def split_parse(parse: Parse, spans: Sequence[Span]) -> Parse:
    """Cut words at the spans' borders. A word's first piece keeps its arcs, and the rest hang from it."""
    words = split_words(parse.offsets, spans)
    if len(words) == len(parse.offsets):
        return parse
    firsts = [*(bisect_left(words, (start,)) for start, _ in parse.offsets), len(words)]
    heads: list[int] = []
    relations: list[str] = []
    for word, (head, relation) in enumerate(zip(parse.heads, parse.relations, strict=True)):
        extra = firsts[word + 1] - firsts[word] - 1
        heads += [firsts[head] if head >= 0 else -1] + [firsts[word]] * extra
        relations += [relation] + ["goeswith"] * extra
    phrases = tuple(
        Constituent(firsts[start], firsts[end], label) for start, end, label in parse.constituents
    )
    return Parse(words, tuple(heads), tuple(relations), phrases)


def slice_parse(parse: Parse, start: int, end: int) -> Parse:
    """The parse of `text[start:end]`. A word whose head lies outside becomes a root."""
    first = bisect_right(parse.offsets, start, key=lambda word: word[1])
    last = bisect_left(parse.offsets, (end,))
    return Parse(
        tuple((max(a, start) - start, min(b, end) - start) for a, b in parse.offsets[first:last]),
        tuple(head - first if first <= head < last else -1 for head in parse.heads[first:last]),
        parse.relations[first:last],
        tuple(
            Constituent(max(a, first) - first, min(b, last) - first, label)
            for a, b, label in parse.constituents
            if a < last and b > first
        ),
    )


def gap_depths(parse: Parse, words: Sequence[Span] | None = None) -> list[int]:
    """For each word, how many constituents hold both it and the next word. The last word has 0.

    This is the whole unlabelled tree: two words share as many constituents as the least depth
    between them.

    Args:
        words: measure between these words, if not between the parse's own.
    """
    changes = [0] * len(parse.offsets if words is None else words)
    for start, end, _ in parse.constituents:
        if words is not None:
            start = bisect_right(words, parse.offsets[start][0], key=lambda word: word[1])
            end = bisect_left(words, (parse.offsets[end - 1][1],))
        if end - start > 1:
            changes[start] += 1
            changes[end - 1] -= 1
    return list(accumulate(changes))
