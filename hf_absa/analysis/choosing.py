"""Which reviews would teach a model the most: those that it is unsure of, on common matters, and varied."""

import heapq
import math
from collections import Counter
from collections.abc import Sequence

import regex

from ..data.sheet import SheetReview
from ..text.function_words import FUNCTION_WORDS
from ..text.mentions import fold

_DOUBT_OF_NOTHING = 0.5
"""A review with no result may hold nothing, or may have been missed altogether."""
_REPEAT = 0.4
"""What a word or a kind of result is still worth, once a chosen review has it."""


def choose(
    reviews: Sequence[SheetReview], doubts: Sequence[Sequence[float]], count: int
) -> list[SheetReview]:
    """The best first. `doubts` are, for each review, the chances that its answers are wrong.

    A review is worth its mean doubt times what it adds to those chosen before, for the time it takes to read.
    """
    features = [_features(review) for review in reviews]
    frequency = Counter(feature for own in features for feature in own)
    worth = {feature: math.log(1 + frequency[feature]) for feature in frequency}

    def merit(at: int) -> float:
        doubt = sum(doubts[at]) / len(doubts[at]) if doubts[at] else _DOUBT_OF_NOTHING
        return math.sqrt(doubt) * sum(map(worth.__getitem__, features[at])) / math.sqrt(len(reviews[at].text))

    # Merits only fall, so a review whose new merit still leads is the best.
    queue, chosen = sorted((-merit(at), at) for at in range(len(reviews))), dict[str, SheetReview]()
    while queue and len(chosen) < count:
        at = heapq.heappop(queue)[1]
        if queue and (-merit(at), at) > queue[0]:
            heapq.heappush(queue, (-merit(at), at))
        elif chosen.setdefault(fold(reviews[at].text), reviews[at]) is reviews[at]:
            worth |= {feature: worth[feature] * _REPEAT for feature in features[at]}
    return list(chosen.values())


def _features(review: SheetReview) -> list[tuple[str | None, ...]]:
    words = set(regex.findall(r"[\p{Han}]|\p{L}[\p{L}\p{M}]+", review.text.casefold())) - FUNCTION_WORDS
    found: list[tuple[str | None, ...]] = [(word,) for word in sorted(words)]
    for answer in review.answers:
        found += [("aspect", fold(review.term(answer)), answer.topic), ("topic", answer.topic, answer.label)]
    return list(dict.fromkeys(found))
