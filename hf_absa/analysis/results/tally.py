"""The counts that a job prints at its end."""

from collections import Counter
from collections.abc import Sequence

from ..reviews.languages import Foreign, is_foreign
from .scored import ScoredReview
from .top_themes import TopThemes

_LISTED_TOPICS = 20
_THEME_HEADINGS = {
    "complaint": ("Top complaints", 5),
    "praise": ("Top praise", 3),
    "request": ("Top requests", 3),
}


class Tally:
    def __init__(
        self, *, min_score: float | None = None, languages: Sequence[str] = (), has_topics: bool = True
    ) -> None:
        """`languages` are those that the model knows."""
        self.foreign = Foreign(languages)
        self.reviews = 0
        """Those that say something."""
        self._min_score = min_score
        self._blank = 0
        self._without_result = 0
        self._unsure = 0
        self._not_found = 0
        self._labels: Counter[str | None] = Counter()
        self._topics: Counter[str | None] = Counter()
        self._themes = TopThemes() if has_topics else None

    def add(self, scored: ScoredReview) -> None:
        if self._themes:
            self._themes.add(scored, is_foreign=is_foreign(scored.language, self.foreign.covered))
        if scored.review.is_blank:
            self._blank += 1
            return
        labelled = scored.labelled
        self.reviews += 1
        self.foreign.add(scored.language)
        self._without_result += not labelled
        self._unsure += sum(map(len, scored.unsure.values()))
        self._not_found += sum(map(len, scored.results.values())) - len(labelled)
        self._labels.update(result.label for result in labelled)
        self._topics.update(result.topic for result in labelled)

    def set_aside(self) -> list[str]:
        """What the counts leave out."""
        lines = []
        if self._min_score is not None:
            unsure = counted(self._unsure, "unsure result")
            lines.append(f"Set aside {unsure} with a score below {self._min_score}.")
        if self._not_found:
            lines.append(
                f"No label for {counted(self._not_found, 'given aspect')} that the review does not hold."
            )
        return lines

    def __str__(self) -> str:
        found = f"Found {counted(self._labels.total(), 'result')}"
        if self._labels:
            found += ": " + ", ".join(f"{count:,} {label}" for label, count in self._labels.most_common())
        lines = [f"{found}.", *self._topic_lines()]
        lines.append(f"{self._without_result:,} of {counted(self.reviews, 'review')} gave no result.")
        if self._blank:
            lines.append(f"Rows that are blank or say nothing, and count in no share: {self._blank:,}.")
        lines += self.set_aside()
        if self.foreign.counts:
            lines.append(str(self.foreign))
        return "\n".join([*lines, *self._theme_lines()])

    def _topic_lines(self) -> list[str]:
        named = [f"{name} {count:,}" for name, count in self._topics.most_common() if name]
        if not named:
            return []
        if len(named) > _LISTED_TOPICS:
            named[_LISTED_TOPICS:] = [f"and {len(named) - _LISTED_TOPICS:,} more"]
        lines = [f"By topic: {', '.join(named)}."]
        if self._topics[None]:
            lines.append(f"No topic fits {counted(self._topics[None], 'result')}.")
        return lines

    def _theme_lines(self) -> list[str]:
        if not self._themes:
            return []
        lines, themes = [], self._themes.count()
        for kind, (heading, most) in _THEME_HEADINGS.items():
            if top := themes.by_kind[kind].most_common(most):
                lines.append(f"{heading}:")
                lines += [
                    f"  {name}: {counted(count, 'review')} ({count / themes.reviews:.1%})"
                    for name, count in top
                ]
        if lines and themes.reviews < self.reviews:
            lines.append(
                f"These shares are of {counted(themes.reviews, 'review')}. "
                "As in a report, repeats and languages that the model does not know are left out."
            )
        return lines


def counted(number: int, noun: str) -> str:
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {noun}s"
