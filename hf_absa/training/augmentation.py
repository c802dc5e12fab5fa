"""New training texts made from labelled ones."""

import random
import re
from collections.abc import Sequence
from dataclasses import replace

from ..core import Aspect, Example

_CONTRASTS = (
    " but ",
    ", but ",
    ", but ",
    ", although ",
    ", though ",
    "; ",
    ", however ",
    ", and ",
    ", ",
    " while ",
)
_ADDITIONS = (", ", " and ", ", and ")
_LONGEST = 200
_CONTRAST = re.compile(r"[,;]? (?:but|although|though|however|yet),? |; ", re.IGNORECASE)


def split_clauses(example: Example) -> list[Example]:
    """Cut a text of mixed labels at each "but" and the like, unless that is inside an aspect."""
    if len({aspect.label for aspect in example.aspects}) < 2:
        return [example]
    links = [
        link
        for link in _CONTRAST.finditer(example.text)
        if not any(a.span[0] < link.end() and link.start() < a.span[1] for a in example.aspects)
    ]
    starts = [0, *(link.end() for link in links)]
    ends = [*(link.start() for link in links), len(example.text)]
    return [
        Example(
            example.text[start:end],
            _moved([a for a in example.aspects if start <= a.span[0] < end], -start),
            complete=example.complete,
        )
        for start, end in zip(starts, ends, strict=True)
    ]


def join_clauses(
    examples: Sequence[Example], count: int, generator: random.Random, *, clauses: int = 2
) -> list[Example]:
    """Join short texts, of which the first shares no label with the rest.

    Each aspect then has to find its own opinion, and cannot go by the mood of the whole.
    """
    short = [example for example in examples if example.aspects and len(example.text) <= _LONGEST // clauses]
    joined: list[Example] = []
    for _ in range(50 * count if short else 0):
        first, *rest = generator.choices(short, k=clauses)
        if {a.label for a in first.aspects}.isdisjoint(a.label for other in rest for a in other.aspects):
            links = [generator.choice(_CONTRASTS), *generator.choices(_ADDITIONS, k=clauses - 2)]
            for link, other in zip(links, rest, strict=True):
                first = _join(first, link, other)
            joined.append(first)
        if len(joined) == count:
            break
    return joined


def _join(first: Example, link: str, second: Example) -> Example:
    end = max(len(first.text.rstrip(" .!")), *(aspect.span[1] for aspect in first.aspects))
    head, tail = first.text[:end] + link, second.text
    if tail[1:2].islower() and tail[0].isascii():
        tail = tail[0].lower() + tail[1:]
    aspects = (*first.aspects, *_moved(second.aspects, len(head)))
    return Example(head + tail, aspects, complete=first.complete & second.complete)


def _moved(aspects: Sequence[Aspect], by: int) -> tuple[Aspect, ...]:
    return tuple(
        replace(aspect, start=aspect.span[0] + by, end=aspect.span[1] + by, opinions=()) for aspect in aspects
    )
