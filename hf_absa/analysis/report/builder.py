"""Count the mentions as they stream by, then fit them into a page of bounded size."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from ...text.markup import PlainText
from ...text.variants import group_variants
from .page import embed, render_page
from .polarity import signs
from .quotes import quote
from .splits import Split
from .store import MentionStore, disk_errors

# Bytes. The quotes get whatever the rest leaves of the whole.
DATA_BUDGET, ASPECT_BUDGET, SPLIT_BUDGET = 4_400_000, 1_200_000, 1_200_000
MAX_VARIANTS = 12
UNNAMED, NO_TOPIC = "(not named)", "(no topic)"


class Report:
    def __init__(self, labels: Sequence[str], splits: Sequence[Split]) -> None:
        self._labels = {label: index for index, label in enumerate(labels)}
        self._splits = splits
        self._store = MentionStore(len(splits))
        self._ids: dict[str, int] = {}
        self._counts: dict[str, Counter[int]] = defaultdict(Counter)
        self._spellings: dict[str, Counter[str]] = defaultdict(Counter)
        self._whole = self._tally()
        self._parts = [[self._tally() for _ in split.values] for split in splits]

    def add(self, texts: Any, row: Sequence[Any], findings: Sequence[Mapping[str, Any]]) -> None:
        """A review's text, or its texts by column, its row and its labelled findings. Call it in order."""
        values = [split.index(row) for split in self._splits]
        tallies = [self._whole, *(part[value] for part, value in zip(self._parts, values, strict=True))]
        for tally in tallies:
            tally["reviews"] += 1
            tally["silent"] += not findings
        for finding in findings:
            spelling = " ".join(PlainText(finding["aspect"] or UNNAMED).text.split())
            unsorted = NO_TOPIC if "topic_score" in finding else spelling
            name, label = finding.get("topic") or unsorted, self._labels[finding["label"]]
            self._counts[name][label] += 1
            self._spellings[name][spelling] += 1
            for tally in tallies:
                tally["counts"][label] += 1
            text = texts if isinstance(texts, str) else texts[finding.get("text_column")]
            pieces = json.dumps(quote(text, finding))
            with disk_errors():
                self._store.add(
                    self._ids.setdefault(name, len(self._ids)), label, self._whole["reviews"], values, pieces
                )

    def render(self, *, source: str, model: str, remarks: Sequence[str]) -> str:
        groups = self._ranked_groups()
        aspects = list(_within(ASPECT_BUDGET, (self._aspect(*group) for group in groups)))
        with disk_errors():
            self._store.assign(
                (self._ids[name], index, sum(aspect[1]))
                for index, aspect in enumerate(aspects)
                for name in groups[index][1]
            )
            data = {
                "source": source,
                "model": model,
                "remarks": list(remarks),
                "labels": list(self._labels),
                "signs": signs(list(self._labels)),
                "whole": self._whole,
                "aspects": aspects,
                "splits": [self._split(index) for index in range(len(self._splits))],
            }
            quotes = ([*facts, json.loads(pieces)] for *facts, pieces in self._store.quotes())
            data["quotes"] = list(_within(DATA_BUDGET - len(embed(data).encode()), quotes))
        return render_page(data)

    def close(self) -> None:
        self._store.close()

    def _tally(self) -> dict[str, Any]:
        return {"reviews": 0, "silent": 0, "counts": [0] * len(self._labels)}

    def _ranked_groups(self) -> list[tuple[str, list[str]]]:
        mentions = Counter({name: counts.total() for name, counts in self._counts.items()})
        groups = defaultdict(list)
        for name, leader in group_variants(mentions).items():
            groups[leader].append(name)
        return sorted(groups.items(), key=lambda group: (-sum(mentions[name] for name in group[1]), group[0]))

    def _aspect(self, leader: str, names: list[str]) -> list[Any]:
        """Its name, its count for each label, and its other spellings."""
        counts = [sum(self._counts[name][label] for name in names) for label in self._labels.values()]
        spellings = sum((self._spellings[name] for name in names), Counter())
        return [leader, counts, [word for word, _ in spellings.most_common(MAX_VARIANTS) if word != leader]]

    def _split(self, index: int) -> dict[str, Any]:
        """`cells` holds value, label and count in turn, for as many of the leading aspects as fit."""
        by_aspect = groupby(self._store.split_counts(index), key=lambda row: row[0])
        cells = ([number for row in rows for number in row[1:]] for _, rows in by_aspect)
        split = self._splits[index]
        return {
            "name": split.name,
            "values": [
                {"name": name, **tally} for name, tally in zip(split.values, self._parts[index], strict=True)
            ],
            "cells": list(_within(SPLIT_BUDGET // len(self._splits), cells)),
        }


def _within(budget: int, items: Iterable[list[Any]]) -> Iterator[list[Any]]:
    for item in items:
        budget -= len(embed(item).encode()) + 1
        if budget < 0:
            return
        yield item
