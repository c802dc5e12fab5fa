"""The largest themes, counted over the reviews that a report's first screen counts."""

from array import array
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import partial

from ...core import theme_kind
from ..reviews.repeats import Repeats
from .scored import ScoredReview


@dataclass(frozen=True, kw_only=True)
class ThemeCounts:
    reviews: int
    by_kind: dict[str | None, Counter[str]]
    """The number of those reviews that have each theme."""


class TopThemes:
    """Only the whole file shows which reviews are repeats, so this keeps each theme's places until then."""

    def __init__(self) -> None:
        self._repeats = Repeats()
        self._is_wanted = bytearray()
        self._places: dict[tuple[str | None, str], array[int]] = defaultdict(partial(array, "I"))

    def add(self, scored: ScoredReview, *, is_foreign: bool) -> None:
        kinds = {result.theme: theme_kind(result) for result in scored.labelled if result.theme}
        for theme, kind in kinds.items():
            self._places[kind, theme].append(len(self._is_wanted))
        self._repeats.add(scored.review)
        self._is_wanted.append(not (is_foreign or scored.review.is_blank))

    def count(self) -> ThemeCounts:
        is_counted = [
            is_wanted and not distance
            for is_wanted, distance in zip(self._is_wanted, self._repeats.distances(), strict=True)
        ]
        by_kind: dict[str | None, Counter[str]] = defaultdict(Counter)
        for (kind, theme), places in self._places.items():
            if reviews := sum(is_counted[place] for place in places):
                by_kind[kind][theme] = reviews
        return ThemeCounts(reviews=sum(is_counted), by_kind=by_kind)
