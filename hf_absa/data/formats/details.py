"""Opinions, topics and unnamed subjects: where they stand, and which of them a source marks."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ...core import AbsaError, Aspect, Example, Span, check_span
from ...io.cells import as_text, shorten
from ...text.locate import Mention, find_quotation, locate
from .records import Record


def worded_mention(term: str, topic: str | None, label: Any, opinion: str = "NULL") -> Mention:
    """As the papers' files write it, with NULL for words that the text lacks."""
    return Mention(
        as_text(term, "the term"),
        label=as_text(label, "the label"),
        topic=as_text(topic, "the topic"),
        opinions=() if opinion.strip() in ("NULL", "") else (opinion,),
        is_unnamed=term == "NULL",
        is_quoted=True,
    )


def is_detailed(records: Sequence[Record]) -> bool:
    """Whether a file would lose its point if only its named aspects were read."""
    mentions = [mention for record in records for mention in (*record.mentions, *record.lone_topics)]
    only_topics = bool(mentions) and all(mention.is_unnamed and mention.topic for mention in mentions)
    return only_topics or any(record.is_detailed for record in records)


def place(text: str, mention: Mention, counts: Counter[str]) -> tuple[Mention, list[Span]]:
    """The mention with its opinions' offsets, and where its term may stand.

    Where a term or an opinion stands several times, the two that stand closest belong together.
    """
    if mention.is_unnamed or not mention.is_quoted:
        spans = [] if mention.is_unnamed else locate(text, mention)
    elif not (spans := find_quotation(text, mention.term or "")):
        counts["Terms that are not in their text, kept as unnamed subjects"] += 1
    options = []
    for opinion in mention.opinions:
        if (
            found := find_quotation(text, opinion)
            if isinstance(opinion, str)
            else [check_span(text, *opinion)]
        ):
            options.append(found)
        elif mention.is_quoted:
            counts["Opinions that are not in their text, kept without words"] += 1
        else:
            raise AbsaError(f"the opinion {shorten(opinion)} is not in the text {shorten(text)}")
    if spans and options:
        spans = [min(spans, key=lambda span: _distance(span, _nearest(options[0], span)))]
    placed = (_nearest(found, spans[0] if spans else (0, 0)) for found in options)
    return replace(mention, opinions=tuple(placed)), spans


def _nearest(spans: list[Span], other: Span) -> Span:
    return min(spans, key=lambda span: _distance(span, other))


def _distance(first: Span, second: Span) -> int:
    return max(first[0] - second[1], second[0] - first[1], 0)


def detailed_aspects(found: Sequence[tuple[Mention, list[Span]]]) -> tuple[Aspect, ...]:
    """One for each that is listed. A term that is listed again under one topic takes its next mention."""
    turn: Counter[Any] = Counter()
    aspects = []
    for mention, spans in found:
        key = (*spans, mention.topic)
        start, end = spans[turn[key] % len(spans)] if spans else (None, None)
        turn[key] += 1
        opinions = tuple(sorted({span for span in mention.opinions if not isinstance(span, str)}))
        aspects.append(Aspect(start, end, mention.label, mention.group, mention.topic, opinions))
    return tuple(aspects)


def with_what_is_marked(
    examples: Sequence[Example], stated: Sequence[tuple[frozenset[str], tuple[str, ...]] | None]
) -> list[Example]:
    """A source that marks a kind of thing anywhere marks it throughout, unless its rows say otherwise."""
    aspects = [aspect for example in examples for aspect in example.aspects]
    topics = tuple(sorted({aspect.topic for aspect in aspects if aspect.topic}))
    marked = {
        "aspects": any(aspect.is_named for aspect in aspects),
        "opinions": any(aspect.opinions for aspect in aspects),
        "implicit": not all(aspect.is_named for aspect in aspects),
        "topics": bool(topics),
    }
    found = frozenset(name for name, is_marked in marked.items() if is_marked)
    results = []
    for example, own in zip(examples, stated, strict=True):
        complete, names = own or (found - ({"aspects"} - example.complete), topics)
        results.append(replace(example, complete=complete, topics=names))
    return results
