"""What a sheet holds, and the hidden cell that keeps each review as the model answered it."""

import base64
import json
import logging
import zlib
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

from ...core import AbsaError, Aspect, Example, Span, check_span
from ...core.limits import MAX_TEXT_CHARACTERS
from ...text.segmentation import MAX_WINDOW_WORDS, segment_text

logger = logging.getLogger(__name__)

SAVED = "do not edit"
COLUMNS = ("review", "checked", "text", "aspect", "opinion", "topic", "label", "wrong", "part", SAVED)
RANDOM, CHOSEN = "random", "chosen"
SPARE, NOWHERE = "Anything missed? Fill in this row.", "Somewhere in the review"
"""The text of a review's last row, and of a result that no words carry."""
_VERSION = "absa1:"


@dataclass(frozen=True, kw_only=True)
class Question:
    """What the model was asked, so that it can be asked again."""

    labels: list[str]
    topics: dict[str, str] = field(default_factory=dict)
    """Each name, and its description."""
    term_topics: dict[str, str | None] = field(default_factory=dict)
    """The topic of each pinned term, and None for each ignored one."""
    implicit: bool = False
    per_opinion: bool = False
    finds_aspects: bool = True
    """False where the user named the aspects, so that the text may have others."""


@dataclass(frozen=True)
class SheetReview:
    number: int
    text: str
    answers: tuple[Aspect, ...]
    """The model's."""
    is_random: bool = False
    truth: tuple[Aspect, ...] = ()
    """The results as the user left them."""

    def words(self, *spans: Span) -> str:
        """On one line, as a cell shows them. So a CSV file's lines are numbered as its rows are."""
        return "; ".join(" ".join(self.text[start:end].split()) for start, end in spans)

    def term(self, result: Aspect) -> str:
        return self.words(result.span) if result.is_named else ""

    def sentences(self) -> list[str]:
        """The one that each answer stands in."""
        parts = segment_text(self.text, (), whole_words=0, window_words=MAX_WINDOW_WORDS)
        spans = [(part.start, part.start + len(part.text)) for part in parts]
        places = (answer.span if answer.is_named else (*answer.opinions, None)[0] for answer in self.answers)
        return [
            self.words(*[(a, b) for a, b in spans if place and a <= place[0] < b][:1]) for place in places
        ]


@dataclass(frozen=True)
class Sheet:
    name: str
    question: Question
    checked: list[SheetReview]
    unchecked: list[SheetReview]
    notes: list[str]

    def log_notes(self) -> None:
        for note in self.notes:
            logger.warning("%s", note)

    def example(self, review: SheetReview) -> Example:
        """Without unnamed subjects, a sheet hides some opinions. It then marks them only if edited."""
        question = self.question
        shown = {span for answer in review.answers for span in answer.opinions}
        kept = {result.start for result in review.truth}
        lost = {span for answer in review.answers if answer.start in kept for span in answer.opinions}
        stated = {span for result in review.truth for span in result.opinions}
        marks = {
            "aspects": question.finds_aspects,
            "opinions": question.finds_aspects and (question.implicit or not lost <= stated <= shown),
            "implicit": question.implicit,
            "topics": bool(question.topics),
        }
        complete = frozenset(name for name, is_marked in marks.items() if is_marked)
        return Example(review.text, review.truth, None, complete, tuple(question.topics))


def pack(review: SheetReview, question: Question) -> str:
    """As letters and digits, which outlast any encoding, and which a stray edit cannot change unseen."""
    answers = [[a.start, a.end, a.label, a.topic, a.opinions] for a in review.answers]
    content = json.dumps({"text": review.text, "answers": answers, "question": asdict(question)})
    return _VERSION + base64.b64encode(zlib.compress(content.encode())).decode()


def unpack(cell: str, number: int) -> tuple[SheetReview, Question]:
    try:
        unzipping = zlib.decompressobj()
        content = unzipping.decompress(base64.b64decode(cell.removeprefix(_VERSION)), MAX_TEXT_CHARACTERS)
        saved = json.loads(content if unzipping.eof else "")
        answers = tuple(_answer(saved["text"], *parts) for parts in saved["answers"])
        return SheetReview(number, saved["text"], answers), Question(**saved["question"])
    except (ValueError, TypeError, KeyError, zlib.error):
        raise AbsaError(
            f"the cell under {SAVED!r} has been changed. Undo that, or delete the review's rows"
        ) from None


def _answer(text: str, start: Any, end: Any, label: str, topic: Any, opinions: Iterable[Span]) -> Aspect:
    start, end = (None, None) if start is None else check_span(text, start, end)
    return Aspect(
        start, end, label, topic=topic, opinions=tuple(check_span(text, *span) for span in opinions)
    )
