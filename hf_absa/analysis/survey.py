"""A quick first reading, so that a bad last row is met before the model's hours and not after."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from .reviews import Review, Reviews, digest


@dataclass
class Survey:
    kinds: list[set[type]]
    """The types met in each column. An integer that a float would round counts as `object`."""
    rows: int = 0
    digests: list[str] = field(default_factory=list)
    any_given: bool = False


def survey(reviews: Reviews, observers: Iterable[Callable[[Review], None]]) -> Survey:
    found = Survey([set() for _ in reviews.table.columns])
    observers = list(observers)
    for chunk in reviews.chunks():
        found.rows += len(chunk)
        found.digests.append(digest(chunk))
        for review in chunk:
            found.any_given |= review.given is not None
            for kinds, value in zip(found.kinds, review.values, strict=True):
                if value is not None:
                    kinds.add(object if isinstance(value, int) and abs(value) > 2**53 else type(value))
            for observe in observers:
                observe(review)
    return found
