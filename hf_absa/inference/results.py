"""From a model's output to the entries that the pipeline returns."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import deepcopy
from math import inf

from ..models.base import AbsaConfig, AbsaOutput, Pass
from ..models.base.inputs import Request
from ..text.function_words import says_nothing
from .asking import Asked
from .tuples import Entry, Tables

_ORDER = ("aspect", "start", "end", "topic", "topic_score")


def read_output(
    output: AbsaOutput, passes: Sequence[Pass], config: AbsaConfig, asked: Asked
) -> Iterator[tuple[int, int | None, Entry]]:
    """Each entry, after its pass's row and its given aspect's number, or None for one that was found."""
    labels = config.labels

    def verdict(scores: list[float]) -> Entry:
        keys: Entry = {"label": labels[scores.index(best := max(scores))], "score": best}
        if asked.top_k != 1:
            keys["scores"] = dict(
                sorted(zip(labels, scores, strict=True), key=lambda s: -s[1])[: asked.top_k]
            )
        return keys

    chances = (output["logits"].float() / config.score_temperature).softmax(-1).tolist()
    found = None if output.spans is None else output.spans.tolist()
    added: dict[tuple[int, int], Entry] = {}
    for head in config.active_heads:
        for row, slot, keys in head.entries(output, passes):
            added.setdefault((row, slot), {}).update(keys)
    details = output.details or {}
    tables = (
        Tables(details, passes, config, asked, verdict)
        if {"links", "topic_scores"} & details.keys()
        else None
    )

    seen = set()  # Aspects that share a slot must not share its lists.
    for row, item in enumerate(passes):
        text, shift = item.segment.text, item.segment.start
        own: list[tuple[int | None, Entry]] = []
        for aspect, slot, (start, end) in _given(item) if found is None else _found(item, found[row]):
            keys = added.get((row, slot), {})
            entry = {"aspect": text[start:end], "start": start + shift, "end": end + shift}
            entry |= verdict(chances[row][slot]) | (deepcopy(keys) if (row, slot) in seen else keys)
            seen.add((row, slot))
            entries = tables.of_aspect(row, slot, entry, is_given=found is None) if tables else [entry]
            own += [(aspect, entry) for entry in entries]
        if tables and asked.implicit:
            own += [(None, entry) for entry in tables.unnamed(row, [entry for _, entry in own])]
        yield from ((row, aspect, entry) for aspect, entry in own)


def _given(item: Pass) -> Iterator[tuple[int | None, int, tuple[int, int]]]:
    for aspect, span in zip(item.segment.aspect_ids, item.segment.aspects, strict=True):
        if aspect in item.slots:
            yield aspect, item.slots[aspect], span


def _found(item: Pass, spans: list[list[int]]) -> Iterator[tuple[int | None, int, tuple[int, int]]]:
    low, high = item.segment.owned
    for slot, (first, last) in enumerate(spans):
        if last > first and low <= item.words[first][0] < high:
            start, end = item.words[first][0], item.words[last - 1][1]
            if not says_nothing(item.segment.text[start:end]):
                yield None, slot, (start, end)


def assemble(request: Request, entries: list[tuple[int | None, Entry]], asked: Asked) -> list[Entry]:
    """One text's entries: those asked for in their order, and then those found, in the text's."""
    by_aspect = defaultdict(list)
    for aspect, entry in entries:
        by_aspect[aspect].append(entry)
    results: list[Entry] = []
    seen = set()
    for answer in request.answers or ():
        if isinstance(answer, str):
            absent = ["start", "end", "label", "score"] + ["scores"] * (asked.top_k != 1)
            absent += ["topic", "topic_score"] * bool(asked.topics) + ["topic_scores"] * asked.topic_scores
            results.append({"aspect": answer, **dict.fromkeys(absent)})
        else:
            # A segment may have trimmed whitespace off the span that was asked for.
            start, end = request.example.aspects[answer].span
            place = {"aspect": request.example.text[start:end], "start": start, "end": end}
            results += [(deepcopy(entry) if answer in seen else entry) | place for entry in by_aspect[answer]]
            seen.add(answer)
    results += _in_order(by_aspect[None])
    for entry in results:
        if asked.opinions:
            entry.setdefault("opinions", [])
        else:
            entry.pop("opinions", None)
    return [dict.fromkeys(_ORDER) | entry for entry in results] if asked.topics else results


def _in_order(entries: list[Entry]) -> list[Entry]:
    """Several segments may each give a result with no words. Of equal ones, the surest stays."""

    def place(entry: Entry) -> tuple[float, float]:
        opinion = entry["opinions"][0]["start"] if entry.get("opinions") else inf
        return opinion if entry["start"] is None else entry["start"], opinion

    wordless = sorted(
        (entry for entry in entries if place(entry)[0] == inf), key=lambda entry: -entry["score"]
    )
    distinct: dict[object, Entry] = {}
    for entry in wordless:
        distinct.setdefault((entry.get("topic"), entry["label"]), entry)
    return [*sorted((entry for entry in entries if place(entry)[0] < inf), key=place), *distinct.values()]
