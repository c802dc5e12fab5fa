"""A result for each opinion that a quote gives. Narrative has no quote, and so no result."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import regex

from ...core import Excerpt, Result
from ...models.base import Pass
from ...models.base.outputs import HeadOutputs
from ...models.heads import Placed
from ...models.heads.cells import UNNAMED
from ...models.heads.pairs import PairTable
from ...models.heads.quote_spans import FoundQuotes
from ...models.heads.quotes import QuoteTable
from ...models.heads.topics import QuoteTopics
from ...text.function_words import says_nothing
from .chances import LIKELY, Chances

_CLOSING_MARK = regex.compile(r"\p{Terminal_Punctuation}")
_ALSO_A_SUBJECT = 0.8
"""A second subject must be surer than the first, since a wrong one counts an opinion twice."""


class QuoteReader:
    """The tables of quotes and of pairs have the same rows: the unnamed subject, and the found aspects."""

    def __init__(self, outputs: HeadOutputs, passes: Sequence[Pass], chances: Chances) -> None:
        self._passes, self._chances, self._config = passes, chances, chances.config
        table, pairs = outputs[QuoteTable], outputs[PairTable]
        self._aspects, self._quotes = table.cells.rows.tolist(), table.cells.columns.tolist()
        links = table.links.sigmoid()  # [passes, rows, quotes]
        # The words and the table judge a quote apart, and their mean is steadier than either.
        self._sureness = ((outputs[FoundQuotes].chances + links[:, UNNAMED]) / 2).tolist()
        self._subject_links = links.cpu().numpy()
        self._labels = chances.of_labels(table.logits)  # [passes, rows, quotes, labels]
        self._phrases = pairs.cells.columns.tolist()
        self._pair_links = pairs.links.sigmoid().cpu().numpy()  # [passes, rows, phrases]
        self._pair_labels = chances.of_labels(pairs.logits)
        topics = outputs.get(QuoteTopics)
        self._topics = None if topics is None else chances.of_topics(topics.scores)

    def results(self) -> list[Placed]:
        results: list[Placed] = []
        for at, item in enumerate(self._passes):
            for quote, (first, after) in enumerate(self._quotes[at]):
                if (
                    after > first
                    and item.owns(first)
                    and self._sureness[at][quote] > self._config.quote_threshold
                ):
                    results += self._of_quote(at, quote)
        return results

    def _of_quote(self, at: int, quote: int) -> Iterator[Placed]:
        item, (first, after) = self._passes[at], self._quotes[at][quote]
        after = item.end_without(_CLOSING_MARK.fullmatch, first, after)
        if after == first:
            return
        phrases = [
            column for column, (start, end) in enumerate(self._phrases[at]) if start < after and first < end
        ]
        subjects = self._subjects(at, quote) or [self._subject_of_phrases(at, phrases)]
        for row in subjects:
            own = phrases
            if len(subjects) > 1:
                own = [column for column in phrases if self._is_pair(at, row, column)]
            # A subject outside the quote has no cell in its column.
            cell = row if self._subject_links[at, row, quote] > 0 else UNNAMED
            for result in self._with_labels(at, row, own, self._labels[at, cell, quote]):
                result = replace(result, quote=item.excerpt(first, after))
                for sorted_result in self._with_topics(result, at, cell, quote):
                    yield Placed(sorted_result, item, at, slot=row - 1 if row else None, quote=quote)

    def _subjects(self, at: int, quote: int) -> list[int]:
        """The rows of the aspects in the quote that it judges."""
        links = self._subject_links[at, :, quote]
        rows = [row for row in range(1, len(links)) if links[row] > LIKELY and self._aspect(at, row)]
        likeliest = max(rows, key=links.__getitem__, default=None)
        return [row for row in rows if row == likeliest or links[row] > _ALSO_A_SUBJECT]

    def _subject_of_phrases(self, at: int, phrases: list[int]) -> int:
        """An aspect may stand before its quote, as in "I tried the sauna. It was filthy"."""
        if not phrases:
            return UNNAMED
        links = self._pair_links[at][:, phrases].max(1)  # [rows]
        row = int(links.argmax())
        if links[row] > self._config.pair_threshold and self._aspect(at, row):
            return row
        return UNNAMED

    def _with_labels(self, at: int, row: int, phrases: list[int], labels: np.ndarray) -> list[Result]:
        """One result with all of the phrases or, `per_opinion`, one for each with its own label."""
        aspect = self._aspect(at, row)
        opinions = tuple(self._passes[at].excerpt(*self._phrases[at][column]) for column in phrases)
        if not self._chances.query.per_opinion or len(phrases) < 2:
            return [replace(self._chances.result(aspect, labels), opinions=opinions)]
        return [
            replace(self._chances.result(aspect, self._pair_labels[at, row, column]), opinions=(opinion,))
            for column, opinion in zip(phrases, opinions, strict=True)
        ]

    def _with_topics(self, result: Result, at: int, row: int, quote: int) -> list[Result]:
        if self._topics is None or result.quote is None:
            return [result]
        topics = self._chances.favouring_named(self._topics[at, row, quote], result.quote.text)
        if self._chances.query.per_opinion:
            return self._chances.with_each_topic(result, topics)
        return [self._chances.with_topic(result, topics)]

    def _is_pair(self, at: int, row: int, column: int) -> bool:
        return bool(self._pair_links[at, row, column] > self._config.pair_threshold)

    def _aspect(self, at: int, row: int) -> Excerpt | None:
        if row == UNNAMED:
            return None
        item, (first, after) = self._passes[at], self._aspects[at][row]
        # Where two aspects meet, the tagger leaves the words between them on the first.
        if any(start == after for start, _ in self._aspects[at][row + 1 :]):
            after = item.end_without(says_nothing, first + 1, after)
        aspect = item.excerpt(first, after)
        return aspect if self._chances.can_be_aspect(aspect.text) else None
