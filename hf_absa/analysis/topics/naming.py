"""From a group of quotes to a theme: a name, and the examples that stand for the group."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress

import numpy as np

from ...io.cells import count_words
from ...text.stems import stems_of, words_of
from .grouping import centre_of
from .quotes import Quote
from .settings import ThemeSettings
from .space import PointSpace, unit
from .wording import Vocabulary, content_words

_QUOTES_TRIED_AS_EXAMPLES = 30
_QUOTES_TRIED_AS_NAMES = 60
_NAMES_EMBEDDED = 5
_RARE = 0.1
_TYPICAL_WEIGHT = 0.1
_PERSONAL = "i me my we us our you your he she him her his it they them this that"
_PERSONAL_WORDS = frozenset(_PERSONAL.split())


class ThemeWriter:
    def __init__(self, space: PointSpace, vocabulary: Vocabulary, settings: ThemeSettings) -> None:
        self._space = space
        self._vocabulary = vocabulary
        self._settings = settings

    def examples(self, quotes: Sequence[Quote], vectors: np.ndarray) -> tuple[str, ...]:
        """Chosen one by one, so that their mean comes as near to the group's centre as it can."""
        quotes, vectors, centre = _typical_first(quotes, vectors)
        wordings: dict[str, tuple[str, int]] = {}
        for row, quote in enumerate(quotes):
            if len(wordings) < _QUOTES_TRIED_AS_EXAMPLES and (example := self._vocabulary.example(quote)):
                wordings.setdefault(example.lower(), (example, row))
        texts = [example for example, _ in wordings.values()]
        tried = vectors[[row for _, row in wordings.values()]]
        chosen: list[int] = []
        while len(chosen) < min(self._settings.examples, len(texts)):
            nearness = unit(tried[chosen].sum(axis=0) + tried) @ centre + _TYPICAL_WEIGHT * tried @ centre
            nearness[chosen] = -np.inf
            chosen.append(int(nearness.argmax()))
        examples = [texts[row] for row in chosen]
        # Out of its review a quote may mean something else, and would draw results of its own to the theme.
        distances = self._space.distances(self._space.embed(examples)[0] @ centre)
        return tuple(compress(examples, distances <= self._settings.joining))

    def name(self, quotes: Sequence[Quote], vectors: np.ndarray, least_specificity: float) -> str | None:
        """The wording that reads best as a heading, among those that say what the whole group says.

        A group of vague or mixed quotes has none, nor has one whose best name is a mere verdict.
        """
        quotes, vectors, centre = _typical_first(quotes, vectors)
        quotes = quotes[:_QUOTES_TRIED_AS_NAMES]
        uses = Counter(stem for quote in quotes for stem in stems_of(quote.text))
        shares = {stem: count / len(quotes) for stem, count in uses.items()}
        names = Counter[str]()
        nearness: dict[str, float] = {}
        for quote, vector in zip(quotes, vectors, strict=False):
            for name in self._vocabulary.names(quote):
                names[name] += 1
                nearness.setdefault(name, float(vector @ centre))
        merits = {name: _merit(name, count, shares) for name, count in names.items()}
        shortlist = sorted(merits, key=lambda name: -merits[name] - nearness[name])[:_NAMES_EMBEDDED]
        alone, specificity = self._space.embed(shortlist)
        scores = alone @ centre + 0.2 * specificity + [merits[name] for name in shortlist]
        shared = np.array(
            [np.mean([shares.get(stem, 0) for stem in sorted(stems_of(name))]) for name in shortlist]
        )
        distances = self._space.distances(alone @ centre) - self._settings.shared_words * shared
        fits = distances <= self._settings.naming
        if not fits.any():
            return None
        best = int(np.where(fits, scores, -np.inf).argmax())
        if specificity[best] < least_specificity:
            return None
        return shortlist[best]


def _typical_first(
    quotes: Sequence[Quote], vectors: np.ndarray
) -> tuple[list[Quote], np.ndarray, np.ndarray]:
    """The quotes and their vectors from the centre outwards, and the centre."""
    centre = centre_of(vectors)
    order = np.argsort(-(vectors @ centre), kind="stable")
    return [quotes[row] for row in order], vectors[order], centre


def _merit(name: str, count: int, shares: dict[str, float]) -> float:
    """How well it reads as a heading: short, impersonal, and in words that much of the group uses."""
    words = [word.lower() for word in words_of(name)]
    merit = 0.3 * float(np.mean([shares.get(stem, 0) ** 0.5 for stem in sorted(stems_of(name))]))
    merit -= 0.04 * sum(shares.get(stem, 0) < _RARE for stem in stems_of(name))
    merit += 0.03 * np.log(count)
    merit -= 0.02 * max(count_words(name) - 4, 0)
    merit -= 0.2 * (len(content_words(name)) == 1)
    merit -= 0.08 * len(_PERSONAL_WORDS.intersection(words))
    merit -= 0.2 * any(map(str.isdigit, name))
    return float(merit)
