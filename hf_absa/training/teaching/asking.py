"""Ask a model what a sheet's model was asked."""

from collections.abc import Sequence
from typing import Any

from ...core import Aspect
from ...data.sheet import Question, SheetReview
from ...metrics.tuples import as_aspect
from ...text.mentions import fold


def ask(predictor: Any, question: Question, reviews: Sequence[SheetReview]) -> list[tuple[Aspect, ...]]:
    """With the pinned and the ignored terms, as a job would give them."""
    keywords: dict[str, Any] = {"per_opinion": question.per_opinion, "implicit": question.implicit}
    keywords |= {"topics": question.topics} if question.topics else {}
    finds = question.finds_aspects and predictor.extracts
    inputs = [
        {"text": r.text, "aspects": None if finds else sorted({a.span for a in r.truth if a.is_named})}
        for r in reviews
    ]
    terms = question.term_topics
    return [
        tuple(
            as_aspect(entry | ({"topic": terms[term]} if term in terms else {}))
            for entry in entries
            if terms.get(term := fold(entry["aspect"] or ""), True) is not None
        )
        for entries in predictor(inputs, **keywords)
    ]
