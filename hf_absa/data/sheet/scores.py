"""How often a sheet's own answers were right, by the reviews that were drawn at random."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

import numpy as np

from ...core import AbsaError, Aspect
from ...io.files import File
from .reading import read_sheets
from .records import Sheet, SheetReview

FEW_REVIEWS = 20
_MATCHES: list[Callable[[Aspect], Hashable]] = [
    lambda r: r,
    lambda r: (r.start, r.end, r.topic, r.label),
    lambda r: r.is_named and r.span,
    lambda r: r.opinions,
    lambda r: not r.is_named and r.topic,
]
"""From the surest sign that two results are one opinion to the weakest. A false value matches nothing."""


def matched(review: SheetReview) -> list[tuple[Aspect | None, Aspect | None]]:
    """Each answer with what the user made of it, or None. Then each result that no answer stood for."""
    answers, truth, pairs = list(review.answers), list(review.truth), list[tuple[Any, Any]]()
    for key in _MATCHES:
        for answer in list(answers):
            if key(answer) and (result := next((r for r in truth if key(r) == key(answer)), None)):
                pairs.append((answer, result))
                answers.remove(answer)
                truth.remove(result)
    return [*pairs, *((answer, None) for answer in answers), *((None, result) for result in truth)]


def gist(result: Aspect | None) -> Hashable:
    """All but the opinion's wording, which the figures do not depend on."""
    return result and (result.start, result.end, result.topic, result.label)


def score_sheet(sheets: File | Sequence[File], **reading: Any) -> dict[str, Any]:
    """How often the results in a checked sheet were right, as `hf-absa evaluate` says without a model.

    Args:
        sheets: what `write_sheet` wrote, or several.
        **reading: `encoding`, `separator` and `sheet`, where a file needs them.
    """
    opened = read_sheets(sheets, **reading)
    opened.log_notes()
    return sheet_scores(opened)


def sheet_scores(sheet: Sheet) -> dict[str, Any]:
    if not (reviews := [matched(review) for review in sheet.checked if review.is_random]):
        raise AbsaError(
            f"{sheet.name} has no checked review with random under part, and only those measure a model."
        )
    outcomes: dict[str, list[list[Any]]] = {
        "right": [[gist(a) == gist(r) for a, r in pairs if a] for pairs in reviews],
        "missed": [[a is None for a, r in pairs if r] for pairs in reviews],
        "label_right": [[a.label == r.label for a, r in pairs if a and r] for pairs in reviews],
    }
    if sheet.question.topics:
        outcomes["topic_right"] = [[a.topic == r.topic for a, r in pairs if a and r] for pairs in reviews]
    return {"reviews": len(reviews)} | {name: _share(own) for name, own in outcomes.items()}


def _share(outcomes: Sequence[Sequence[bool]]) -> dict[str, Any]:
    """With Korn and Graubard's (1998) 95% interval, since one review's mistakes come together."""
    from scipy.special import betaincinv

    counts, sizes = np.array([[sum(own), len(own)] for own in outcomes if own] or [[0, 0]]).T
    if not (total := int(sizes.sum())):
        return {"share": None, "interval": [0.0, 1.0], "count": 0, "of": 0}
    share, reviews = counts.sum() / total, len(sizes)
    variance = ((counts - share * sizes) ** 2).sum() / total**2 * reviews / max(reviews - 1, 1)
    worth = min(share * (1 - share) / variance, total) if variance > 1e-12 else reviews  # In single results.
    hits, rest = share * worth, (1 - share) * worth
    interval = [
        betaincinv(hits, rest + 1, 0.025) if hits else 0,
        betaincinv(hits + 1, rest, 0.975) if rest else 1,
    ]
    return {
        "share": round(float(share), 4),
        "interval": [round(float(end), 4) for end in interval],
        "count": int(counts.sum()),
        "of": total,
    }


def describe_scores(scores: Mapping[str, Any]) -> str:
    def shown(name: str, what: str) -> list[str]:
        if not scores.get(name, {}).get("of"):
            return []
        low, high = scores[name]["interval"]
        return [f"{scores[name]['share']:.0%} ({low:.0%} to {high:.0%}) {what}"]

    count = scores["reviews"]
    whole = [
        *shown("right", "of the results were right in full"),
        *shown("missed", "of the opinions were missed"),
    ]
    parts = [*shown("label_right", "had the right label"), *shown("topic_right", "had the right topic")]
    sentences = [
        f"In {count:,} review{'s' * (count > 1)} drawn at random and checked, "
        f"{', and '.join(whole) or 'there was nothing to find'}.",
        *[f"Of the opinions that were found, {' and '.join(parts)}."] * bool(parts),
        *["Brackets hold 95% intervals."] * bool(whole),
        *[f"Under {FEW_REVIEWS} reviews are too few to tell much."] * (count < FEW_REVIEWS),
    ]
    return " ".join(sentences)
