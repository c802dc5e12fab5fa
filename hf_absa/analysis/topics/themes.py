"""Find the themes in the results of many reviews."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...core import THEME_KINDS, Result, Theme, Topic, Topics
from ...core.limits import MAX_THEMES
from ...text.mentions import fold
from ...text.stems import stems_of
from .assigning import ThemeAssigner
from .grouping import centre_of, point_groups
from .naming import ThemeWriter
from .quotes import OVERALL, WHOLE_THING, Quote, QuoteSample, count_reviews
from .settings import DEFAULTS, ThemeSettings
from .space import Embedder, PointSpace
from .wording import Vocabulary

_EXAMPLES_TAKEN_IN = 3
_MOST_EXAMPLES = 17

Reviews = Iterable[Sequence[Result]]
"""Each review's results, with their topics, quotes and theme vectors. It is read once."""


def propose_themes(
    model: Embedder, topics: Topics, reviews: Reviews, settings: ThemeSettings = DEFAULTS
) -> Topics:
    """The topics with the themes that the reviews share. Too few reviews give none."""
    sample = QuoteSample(settings)
    sample.add_reviews(reviews)
    if sample.reviews < settings.smallest_file:
        return topics
    return _with_themes(PointSpace(model), topics, sample, THEME_KINDS, settings)


def find_new_themes(
    model: Embedder, topics: Topics, reviews: Reviews, settings: ThemeSettings = DEFAULTS
) -> Topics:
    """The topics with a new theme for each group of complaints that fit none of their themes."""
    space = PointSpace(model)
    assigner = ThemeAssigner(space, topics, settings)

    def without_a_theme(results: Sequence[Result]) -> list[Result]:
        pairs = zip(results, assigner.assign(results), strict=True)
        return [result for result, assigned in pairs if assigned.theme is None]

    sample = QuoteSample(settings)
    sample.add_reviews(map(without_a_theme, reviews))
    return _with_themes(space, topics, sample, ["complaint"], settings, known=assigner)


def _with_themes(
    space: PointSpace,
    topics: Topics,
    sample: QuoteSample,
    kinds: Sequence[str],
    settings: ThemeSettings,
    known: ThemeAssigner | None = None,
) -> Topics:
    vocabulary = Vocabulary(
        (quote.review, quote.text) for kind in THEME_KINDS for quote in sample.of_kind(kind)
    )
    writer = ThemeWriter(space, vocabulary, settings)
    taken = {fold(theme.name) for theme in topics.themes}
    added: dict[str, list[Theme]] = defaultdict(list)
    for kind in kinds:
        quotes = sample.of_kind(kind)
        examples = [
            writer.examples(group, vectors)
            for group, vectors in group_quotes(space, quotes, settings)
            if known is None or not known.covers(kind, vectors)
        ]
        for found in _named(space, writer, kind, examples, quotes, settings):
            if found.topic in topics.names and fold(found.name) not in taken and len(taken) < MAX_THEMES:
                taken.add(fold(found.name))
                added[found.topic].append(Theme(kind, found.name, found.examples))
    return topics.with_themes(added)


def group_quotes(
    space: PointSpace, quotes: Sequence[Quote], settings: ThemeSettings
) -> Iterator[tuple[list[Quote], np.ndarray]]:
    """Each group of quotes that make one point, with its vectors. The largest comes first."""
    if not quotes:
        return
    vectors = _vectors_of(space, quotes)
    stems = [stems_of(quote.text) for quote in quotes]
    groups = point_groups(vectors, stems, space.cosine(settings.grouping), settings)
    fewest = max(settings.fewest_reviews, settings.least_share * len(quotes))
    given = 0
    for group in groups:
        members = [quotes[row] for row in group]
        if (
            given < settings.most_themes
            and count_reviews(members) >= fewest
            and _specificity(members) >= settings.leading_specificity
        ):
            given += 1
            yield members, vectors[group]


def _specificity(quotes: Sequence[Quote]) -> float:
    """Their average, which is 1 where the model cannot tell."""
    known = [quote.result.specificity for quote in quotes if quote.result.specificity is not None]
    return sum(known) / len(known) if known else 1.0


def _commonest_topic(quotes: Sequence[Quote]) -> str | None:
    """None if most of the quotes fit no topic."""
    counts = Counter(quote.result.topic for quote in quotes)
    if not quotes or 2 * counts.pop(None, 0) > len(quotes):
        return None
    return counts.most_common(1)[0][0]


@dataclass
class _Found:
    name: str
    topic: str
    examples: tuple[str, ...]
    reviews: int
    centre: np.ndarray
    """Of the quotes that the examples draw."""

    def repeats(self, larger: "_Found") -> bool:
        """The more its name or its size suggests so, the less near their centres need be."""
        shorter, longer = sorted([_roots(self.name), _roots(larger.name)], key=len)
        shared = len(shorter & longer)
        if shared == len(shorter) > 1:  # "Easy to purchase" and "Insurance was easy to purchase"
            least = 0.65
        elif shared > 1 or 4 * self.reviews <= larger.reviews:
            least = 0.86
        else:
            least = 0.94
        return bool(self.centre @ larger.centre >= least)

    def take_in(self, other: "_Found") -> None:
        together = dict.fromkeys([*self.examples, *other.examples[:_EXAMPLES_TAKEN_IN]])
        self.examples = tuple(together)[:_MOST_EXAMPLES]


def _roots(name: str) -> set[str]:
    """Shorter than stems, so that "help" is "helpful"."""
    return {stem[:4] for stem in stems_of(name)}


def _named(
    space: PointSpace,
    writer: ThemeWriter,
    kind: str,
    examples: Sequence[tuple[str, ...]],
    quotes: Sequence[Quote],
    settings: ThemeSettings,
) -> list[_Found]:
    """A theme is named after the quotes that its examples draw, since those are what it will count.

    The largest comes first. Of two that turn out to be one point, it takes the other in.
    """
    drafts = [Theme(kind, own[0], own) for own in examples if own]
    assigner = ThemeAssigner(space, Topics((Topic(OVERALL, themes=tuple(drafts)),)), settings)
    drawn: dict[str | None, list[Quote]] = defaultdict(list)
    for quote in quotes:
        drawn[assigner.assign([quote.result])[0].theme].append(quote)

    kept: list[_Found] = []
    for draft in sorted(drafts, key=lambda draft: -count_reviews(drawn[draft.name])):
        own = drawn[draft.name]
        topic = _commonest_topic(own)
        if topic is None or count_reviews(own) < settings.fewest_reviews:
            continue
        leads = topic.lower() not in WHOLE_THING and all(other.topic != topic for other in kept)
        if _specificity(own) < (settings.leading_specificity if leads else settings.theme_specificity):
            continue
        vectors = _vectors_of(space, own)
        if (name := writer.name(own, vectors, 0 if leads else settings.theme_specificity)) is None:
            continue
        found = _Found(name, topic, draft.examples, count_reviews(own), centre_of(vectors))
        if larger := next(filter(found.repeats, kept), None):
            larger.take_in(found)
        else:
            kept.append(found)
    return kept


def _vectors_of(space: PointSpace, quotes: Sequence[Quote]) -> np.ndarray:
    return space.centred([quote.result.theme_vector for quote in quotes])  # type: ignore[misc]
