"""From a model's output to the entries that the pipeline returns."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import Any

from ..models.base import AbsaConfig, AbsaOutput, Pass
from ..models.base.inputs import Request

Entry = dict[str, Any]


def read_output(
    output: AbsaOutput, passes: Sequence[Pass], config: AbsaConfig, top_k: int | None
) -> Iterator[tuple[int, int | None, Entry]]:
    """Each entry, after its pass's row and its given aspect's number, or None for one that was found."""
    labels = config.labels
    chances = (output["logits"].float() / config.score_temperature).softmax(-1).tolist()
    found = None if output.spans is None else output.spans.tolist()
    added: dict[tuple[int, int], Entry] = {}
    for head in config.active_heads:
        for row, slot, keys in head.entries(output, passes):
            added.setdefault((row, slot), {}).update(keys)

    seen = set()  # Aspects that share a slot must not share its lists.
    for row, item in enumerate(passes):
        text, shift = item.segment.text, item.segment.start
        for aspect, slot, (start, end) in _given(item) if found is None else _found(item, found[row]):
            scores = chances[row][slot]
            best, keys = max(scores), added.get((row, slot), {})
            entry = {
                "aspect": text[start:end],
                "start": start + shift,
                "end": end + shift,
                "label": labels[scores.index(best)],
                "score": best,
            }
            if top_k != 1:
                entry["scores"] = dict(sorted(zip(labels, scores, strict=True), key=lambda s: -s[1])[:top_k])
            yield row, aspect, entry | (deepcopy(keys) if (row, slot) in seen else keys)
            seen.add((row, slot))


def _given(item: Pass) -> Iterator[tuple[int | None, int, tuple[int, int]]]:
    for aspect, span in zip(item.segment.aspect_ids, item.segment.aspects, strict=True):
        if aspect in item.slots:
            yield aspect, item.slots[aspect], span


def _found(item: Pass, spans: list[list[int]]) -> Iterator[tuple[int | None, int, tuple[int, int]]]:
    low, high = item.segment.owned
    for slot, (first, last) in enumerate(spans):
        if last > first and low <= item.words[first][0] < high:
            yield None, slot, (item.words[first][0], item.words[last - 1][1])


def assemble(request: Request, entries: list[tuple[int | None, Entry]], *, blank: Entry) -> list[Entry]:
    """One text's entries, in the order asked for, or in the text's order where none was."""
    if request.answers is None:
        return sorted((entry for _, entry in entries), key=lambda entry: entry["start"])
    by_aspect = dict(entries)
    results = []
    seen = set()
    for answer in request.answers:
        if isinstance(answer, str):
            results.append({"aspect": answer, **deepcopy(blank)})
        else:
            # A segment may have trimmed whitespace off the span that was asked for.
            start, end = request.example.aspects[answer].span
            entry = deepcopy(by_aspect[answer]) if answer in seen else by_aspect[answer]
            results.append(entry | {"aspect": request.example.text[start:end], "start": start, "end": end})
            seen.add(answer)
    return results
