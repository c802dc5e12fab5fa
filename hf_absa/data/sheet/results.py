"""From a row as the user left it to a result with offsets."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import chain, product
from math import inf

from ...core import AbsaError, Aspect, Span
from ...io.cells import shorten
from ...text.mentions import find_mentions, fold
from ..formats.labels import label_key
from .records import NOWHERE, SAVED, SPARE, Question, SheetReview

RESULT_COLUMNS = ("aspect", "opinion", "topic", "label")
# Spreadsheets write their own language's word for a ticked box.
_YES = {"yes", "y", "x", "1", "true", "✓", "✔", "✗", "ja", "oui", "si", "sí", "wahr", "vrai", "verdadero"}
_NO = {"", "no", "n", "0", "false", "-", "nein", "non", "falsch", "faux", "falso"}
_NOTHING = {"", "-", "–", "none", "n/a", "null"}
_LIKE_A_SLIP = 0.8


class Cells(dict[str, str]):
    """A row's text by column."""

    line: int


def is_yes(row: Cells, column: str) -> bool:
    word = fold(row[column])
    if word in {*map(fold, _YES), column, *["ok", "done"] * (column == "checked")}:
        return True
    if word not in _NO:
        raise AbsaError(f"expected yes or nothing under {column}, found {shorten(row[column])}")
    return False


def check_stray_cells(review: SheetReview, row: Cells) -> None:
    """Refuse what was meant as a correction and would count as none, or as another."""
    has_subject = any(row[name] for name in ("aspect", "opinion", "topic"))
    if row[SAVED] and not has_subject and (row["label"] or is_yes(row, "wrong")):
        raise AbsaError("a whole review takes no label and no wrong. Put them beside each of its results")
    ours = map(_key, (review.text, SPARE, NOWHERE))
    if not (row[SAVED] or has_subject or row["label"] or any(_key(row["text"]) in text for text in ours)):
        raise AbsaError("the cell under text is not read. Write a result under aspect or topic, and label")


class Results:
    """`question` gains whatever the user adds to it: a topic of their own, or a subject with no name."""

    def __init__(self, question: Question) -> None:
        self.question, self.notes = replace(question, topics=dict(question.topics)), list[str]()

    def is_edited(self, review: SheetReview, rows: Sequence[Cells]) -> bool:
        shown = Counter((*_words(review, a), _key(a.topic), _key(a.label)) for a in review.answers)
        now = Counter(tuple(_key(row[name]) for name in RESULT_COLUMNS) for row in _filled(rows))
        return shown != now or any(fold(row["wrong"]) not in _NO for row in rows)

    def answers_behind(
        self, review: SheetReview, rows: Sequence[Cells]
    ) -> Iterator[tuple[Cells, Aspect | None]]:
        """Each row that holds a result, with the model's answer whose words it still has."""
        rows = _filled(rows)
        free = list(zip(review.answers, map(_key, review.sentences()), strict=True))
        behind: dict[int, Aspect] = {}
        for strictness, (at, row) in product((3, 1, 0), enumerate(rows)):
            wanted = [_key(row[name]) for name in ("aspect", "opinion", "text", "topic", "label")]
            for item in () if at in behind else free:
                answer, sentence = item
                own = [*_words(review, answer), sentence, _key(answer.topic), _key(answer.label)]
                if own[: 2 + strictness] == wanted[: 2 + strictness]:
                    behind[at] = answer
                    free.remove(item)
                    break
        # Edited rows come last, so that they know which mentions are taken.
        return (
            (rows[at], behind.get(at)) for at in sorted(range(len(rows)), key=lambda at: at not in behind)
        )

    def read(self, review: SheetReview, row: Cells, answer: Aspect | None, taken: Sequence[Aspect]) -> Aspect:
        result = replace(
            answer or _placed(review, row, taken), label=self._label(row), topic=self._topic(row)
        )
        if not result.is_named and not self.question.implicit:
            raise AbsaError(
                "this result needs an aspect, since the results have no unnamed subjects. "
                "For those, make the results with --implicit"
            )
        return result

    @staticmethod
    def in_order(results: Sequence[Aspect]) -> tuple[Aspect, ...]:
        """The same whatever the rows' order."""
        return tuple(sorted(set(results), key=lambda r: (r.start if r.is_named else inf, repr(r))))

    def _label(self, row: Cells) -> str:
        labels = self.question.labels
        if (label := {label_key(name): name for name in labels}.get(label_key(row["label"]))) is None:
            found = (
                shorten(row["label"]) if row["label"] else "nothing. To drop the result, put yes under wrong"
            )
            raise AbsaError(f"expected {' or '.join(labels)} under label, found {found}")
        return label

    def _topic(self, row: Cells) -> str | None:
        names = {_key(name): name for name in self.question.topics}
        if (key := _key(row["topic"])) in names or key in _NOTHING:
            return names.get(key)
        if not names:
            raise AbsaError("the results were made without topics. To teach topics, make them with --topics")
        if sum(part.strip() in names for part in re.split("[,;/+&]| and ", key)) > 1:
            raise AbsaError(f"{shorten(row['topic'])} names several topics. Give each a row of its own")
        for close in get_close_matches(key, names, 1, _LIKE_A_SLIP):
            raise AbsaError(
                f"{shorten(row['topic'])} is not one of the topics. Write {names[close]!r}, "
                "or give a new topic a name that is less like that"
            )
        self.question.topics[name := row["topic"]] = ""
        self.notes.append(f"A new topic, from row {row.line}: {shorten(name)}.")
        return name


def _filled(rows: Sequence[Cells]) -> list[Cells]:
    return [row for row in rows if any(row[name] for name in RESULT_COLUMNS)]


def _key(cell: str | None) -> str:
    """A CSV file has an apostrophe before a formula, and a narrow encoding a "?" for what it lacks."""
    return fold(cell or "").lstrip("'")


def _words(review: SheetReview, answer: Aspect) -> tuple[str, str]:
    return _key(review.term(answer)), _key(review.words(*answer.opinions))


def _placed(review: SheetReview, row: Cells, taken: Sequence[Aspect]) -> Aspect:
    """Of several mentions: one in the row's sentence, then the nearest to its opinion, then a free one."""
    sentence = find_mentions(review.text, _key(row["text"]))

    def mentions(words: str) -> list[Span]:
        found = find_mentions(review.text, words) or find_mentions(review.text, words.strip("'\"“”.!, "))
        return [span for span in found if any(a <= span[0] < b for a, b in sentence)] or found

    def required(words: str, column: str) -> list[Span]:
        if not (found := mentions(words)) and fold(words) not in _NOTHING:
            raise AbsaError(
                f"the {column} {shorten(words)} is not in review {review.number}. "
                "Copy whole words from the review, or leave the cell empty"
            )
        return found

    def gap(first: Span, second: Span) -> int:
        return max(first[0] - second[1], second[0] - first[1], 0)

    def named(column: str) -> str:
        return "" if row[column] in ("-", "–") else row[column]

    cell = named("opinion")
    phrases = [cell] if mentions(cell) else re.split(";" if ";" in cell else ",", cell)
    options = [found for words in phrases if (found := required(words.strip(), "opinion"))]
    used = {result.start for result in taken}
    aspect = min(
        required(named("aspect"), "aspect"),
        key=lambda span: (min((gap(span, other) for other in chain(*options)), default=0), span[0] in used),
        default=None,
    )
    opinions = {min(found, key=lambda span: gap(span, aspect or (0, 0))) for found in options}
    start, end = aspect or (None, None)
    return Aspect(start, end, opinions=tuple(sorted(opinions)))
