"""What teaching changed: on reviews that the model had not learned from, and in the user's corrections."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core import Aspect
from ...data.sheet import SheetReview
from ...data.sheet.scores import FEW_REVIEWS, gist, matched
from ...text.mentions import fold

Answers = Sequence[Sequence[Aspect]]
_MEANINGS = {"topic_f1": "topics with their labels", "pair_f1": "aspects with their labels"}
_DRAWS = 2000
_MOST = 0.75


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """
    Args:
        reviews: how many checked reviews the model learned from in the end.
        held_out: how many of them `scores` were measured on, before it learned from those too.
        scores: for `topic_f1` and `pair_f1`: `before`, `after` and their difference's 95% `interval`.
        corrections: the results that the user changed, added or marked as wrong.
        corrections_taken: those that the saved model gives as the user did.
        topics: the sheet's, which the model now takes for `topics=True`.
    """

    reviews: int
    held_out: int
    scores: dict[str, dict[str, Any]]
    corrections: int
    corrections_taken: int
    topics: Sequence[str] = ()

    def __str__(self) -> str:
        lines = [
            f"F1 on {self.held_out:,} of the random reviews that were kept back, before and after "
            f"learning the other {self.reviews - self.held_out:,}:"
            if self.scores
            else "Too few checked reviews were drawn at random to tell whether it got better."
        ]
        for name, score in self.scores.items():
            low, high = score["interval"]
            verdict = "better" if low > 0 else "worse" if high < 0 else "too few reviews to tell"
            change = f"{verdict} (95% interval {100 * low:+.0f} to {100 * high:+.0f})"
            change = change if self.held_out >= FEW_REVIEWS else "too few reviews to tell"
            lines.append(
                f"  {_MEANINGS[name]}: {100 * score['before']:.0f} to {100 * score['after']:.0f}, {change}"
            )
        if any(score["after"] < score["before"] for score in self.scores.values()):
            lines.append(
                "Each result that you left as it was counts for the model that gave it, so check strictly."
            )
        lines.append(
            f"The saved model learned from all {self.reviews:,} checked reviews, and follows "
            f"{self.corrections_taken:,} of your {self.corrections:,} corrections."
        )
        if self.corrections_taken < _MOST * self.corrections:
            lines.append(
                "If like results were corrected in unlike ways, mend that. To rename or merge topics, "
                "change the topics file and predict again: no training is needed."
            )
        return "\n".join(lines)


def compare(reviews: Sequence[SheetReview], before: Answers, after: Answers) -> dict[str, dict[str, Any]]:
    """Micro-F1 over each review's set of results. The interval resamples whole reviews."""
    scores = {}
    for name in _MEANINGS:
        counts = np.array(
            [
                [_counts(r, own, name) for r, own in zip(reviews, side, strict=True)]
                for side in (before, after)
            ]
        )
        if counts.any():  # [sides, reviews, 2]
            draws = np.random.default_rng(0).multinomial(
                len(reviews), [1 / len(reviews)] * len(reviews), _DRAWS
            )
            (first, second), drawn = _f1(counts.sum(1)).tolist(), _f1(draws @ counts)
            interval = np.percentile(drawn[1] - drawn[0], [2.5, 97.5]).tolist()
            scores[name] = {"before": first, "after": second, "interval": interval}
    return scores


def _f1(counts: np.ndarray) -> np.ndarray:
    return 2 * counts[..., 0] / counts[..., 1].clip(min=1)


def _counts(review: SheetReview, found: Sequence[Aspect], measure: str) -> tuple[int, int]:
    """The results that are right, and those that were found and wanted together."""

    def keys(results: Sequence[Aspect]) -> set[Hashable]:
        subjects = ((r.topic if measure == "topic_f1" else fold(review.term(r)), r.label) for r in results)
        return {pair for pair in subjects if pair[0]}

    return len(keys(found) & keys(review.truth)), len(keys(found)) + len(keys(review.truth))


def corrections_taken(review: SheetReview, found: Sequence[Aspect]) -> list[bool]:
    """For each correction. Where the user named no aspect, a result with any aspect will do."""

    def is_given(result: Aspect, among: Sequence[Aspect], *, by_any: bool = False) -> bool:
        alike = (r for r in among if (r.topic, r.label) == (result.topic, result.label))
        return any(by_any or fold(review.term(r)) == fold(review.term(result)) for r in alike)

    taken = []
    for answer, result in matched(review):
        if result and gist(result) != gist(answer):
            taken.append(is_given(result, found, by_any=not result.is_named))
        elif answer and not result and not is_given(answer, review.truth):
            taken.append(not is_given(answer, found))
    return taken
