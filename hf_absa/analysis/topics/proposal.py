"""Propose topics upwards from the themes of a sample of the reviews.

The model scores each result against every candidate name. The topics are the few candidates that fit the
themes best, so a quality such as crowding gets a topic though no review names it.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Protocol

import numpy as np

from ...core import THEME_KINDS, Query, Result, Topic, Topics
from ...text.languages import detect_language
from ...text.stems import words_of
from ..reviews.languages import is_foreign
from .candidates import candidate_names, count_aspects, rare_names, usual_topics
from .quotes import OVERALL, QuoteSample
from .sample import Sample
from .settings import DEFAULTS, ThemeSettings
from .space import Embedder, PointSpace, unit
from .themes import group_quotes
from .wording import Vocabulary

FEWEST, MOST = 8, 20
_TEXTS_READ_FOR_ASPECTS = 300
_ASPECTS_SHOWN = 6
_SYNONYMS = 0.95
"""The cosine between two names' scores for the results."""
_UNSPOKEN = 0.95
"""Of two names that fit alike, such as "food" and "taste", the one that the reviews use wins."""


class Model(Embedder, Protocol):
    """A pipeline, or an exported one."""

    @property
    def languages(self) -> list[str]: ...

    @property
    def own_topics(self) -> Topics: ...

    def predict(self, inputs: Iterable[Any], query: Query) -> Iterator[list[Result]]: ...


def propose_topics(model: Model, sample: Sample, settings: ThemeSettings = DEFAULTS) -> Topics:
    """From 8 to 20, with "overall" among them, the most used first. They have no themes yet."""
    inputs = [{"text": text, "question": question} for text, question in _understood(model, sample)]
    texts = [item["text"] or "" for item in inputs]

    general = list(dict.fromkeys([OVERALL, *usual_topics(), *model.own_topics.names]))
    first = list(model.predict(inputs[:_TEXTS_READ_FOR_ASPECTS], Query(topics=_named(general))))
    names = candidate_names(general, texts[:_TEXTS_READ_FOR_ASPECTS], first)

    query = Query(topics=_named(names), topic_scores=True, quotes=True, theme_vectors=True)
    reviews = list(model.predict(inputs, query))
    rare = rare_names(names, reviews)
    names = [name for name in names if name in general or name not in rare]
    units = _units(PointSpace(model), reviews, settings)
    fits = _fits(units, names)
    fits[:, [name in rare and name != OVERALL for name in names]] *= _UNSPOKEN
    sizes = np.array([len(own) for own in units])
    chosen = _best_fitting(fits, sizes, settings)

    vocabulary = Vocabulary(enumerate(texts))
    held: dict[int, list[Result]] = {column: [] for column in chosen}
    for own, best in zip(units, fits[:, chosen].argmax(axis=1), strict=True):
        held[chosen[best]] += own
    listed = []
    for column in sorted(chosen, key=lambda column: -len(held[column])):
        aspects = [term for term, count in count_aspects(held[column]).most_common() if count > 1]
        shown = [term for term in aspects if not any(map(vocabulary.is_proper, words_of(term)))]
        listed.append(Topic(names[column], seen_aspects=tuple(shown[:_ASPECTS_SHOWN])))
    return Topics(tuple(listed))


def _understood(model: Model, sample: Sample) -> list[tuple[str, str | None]]:
    """The texts in the model's languages, or all of them if there are none such."""
    texts, languages = sample.texts, model.languages
    return [pair for pair in texts if not is_foreign(detect_language(pair[0]), languages)] or texts


def _named(names: Iterable[str]) -> Topics:
    return Topics(tuple(Topic(name) for name in names))


def _units(
    space: PointSpace, reviews: Sequence[Sequence[Result]], settings: ThemeSettings
) -> list[list[Result]]:
    """What goes to a topic together: the results of each theme, and every other result by itself."""
    sample = QuoteSample(settings)
    sample.add_reviews(reviews)
    units = []
    in_themes = set()
    for kind in THEME_KINDS:
        for quotes, _ in group_quotes(space, sample.of_kind(kind), settings):
            units.append([quote.result for quote in quotes])
            in_themes |= {quote.result.quote for quote in quotes}
    units += [[result] for results in reviews for result in results if result.quote not in in_themes]
    return units


def _fits(units: Sequence[Sequence[Result]], names: Sequence[str]) -> np.ndarray:
    """How well each name fits each unit, `[units, names]`."""
    fits = np.zeros((len(units), len(names)))
    for row, own in enumerate(units):
        for result in own:
            scores = result.topic_scores or {}
            fits[row] += [scores.get(name, 0.0) / len(own) for name in names]
    return fits


def _best_fitting(fits: np.ndarray, sizes: np.ndarray, settings: ThemeSettings) -> list[int]:
    """Columns, each chosen for how much better it fits the results than those before it.

    The first is "overall". A synonym of a chosen topic fits the same results, and counts for nothing.
    """
    profiles = unit(fits.T * np.sqrt(sizes))  # [names, units]
    chosen = [0]
    while len(chosen) < min(MOST, fits.shape[1]):
        best = fits[:, chosen].max(axis=1, keepdims=True)
        gains = (sizes @ np.maximum(fits - best, 0)).round(6)
        gains[(profiles @ profiles[chosen].T).max(axis=1) > _SYNONYMS] = 0
        gains[chosen] = -1
        if len(chosen) >= FEWEST and gains.max() <= settings.topic_gain * sizes.sum():
            break
        chosen.append(int(gains.argmax()))
    return chosen
