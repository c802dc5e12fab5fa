"""The texts that the page holds: all of them if they fit, and otherwise a sample."""

import heapq
import json
import random
from collections import Counter
from collections.abc import Hashable, Iterable
from itertools import accumulate

from .page import compress

_MOST_CHARACTERS = 14_000_000
"""More than a page can hold, however well it compresses."""
_EXAMPLES_OF_A_KIND = 2
_EXAMPLE_CHARACTERS = 600_000


class HeldTexts:
    """A seeded random sample, after a few examples of each kind, so that a rare complaint has a quote."""

    def __init__(self) -> None:
        self._random, self._kinds = random.Random(0), Counter[Hashable]()
        self._heap: list[tuple[float, str]] = []
        self._characters = self._example_characters = 0

    def add(self, review: int, text: str, marks: list[int], kinds: Iterable[Hashable]) -> None:
        entry, rank = json.dumps([review, text, marks], separators=(",", ":")), self._random.random()
        if self._example_characters + len(entry) < _EXAMPLE_CHARACTERS:
            self._kinds.update(kinds := set(kinds))
            if any(self._kinds[kind] <= _EXAMPLES_OF_A_KIND for kind in kinds):
                rank, self._example_characters = rank + 1, self._example_characters + len(entry)
        heapq.heappush(self._heap, (rank, entry))
        self._characters += len(entry)
        while self._characters > _MOST_CHARACTERS:
            self._characters -= len(heapq.heappop(self._heap)[1])

    def within(self, budget: int) -> bytes:
        entries = [entry for _, entry in sorted(self._heap, reverse=True)]
        while len(packed := compress(map(json.loads, entries))) > budget and entries:
            room = 0.98 * budget / len(packed) * sum(map(len, entries))
            entries = entries[: sum(size <= room for size in accumulate(map(len, entries)))]
        return packed
