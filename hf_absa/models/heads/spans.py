"""Each aspect's state from all of its own words, on a graph that does not depend on what was asked."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...core import Span
from ...text.lexicon import Lexicon
from ...text.words import word_span
from ..base import Pass
from ..base.modeling import pool_words
from .head import Head, Reading


class Spans(Head):
    name = "spans"
    after_graph = True
    serves = ("opinions", "topics")

    def build(self, hidden_size: int) -> nn.Module:
        return nn.Linear(2 * hidden_size, hidden_size)

    def targets(self, item: Pass, lexicon: Lexicon) -> np.ndarray:
        """`[marks, 6]`, for the heads that follow: aspect's words, opinion's words, label and topic."""

        def words(span: Span | None) -> Span:
            return word_span(item.words, span) if span else (0, 0)

        rows = [(*words(m.aspect), *words(m.opinion), m.label, m.topic) for m in item.segment.marks.results]
        return np.array(rows, np.int64).reshape(-1, 6)

    def run(self, model: Any, states: Tensor, reading: Reading) -> None:
        ends = span_states(states, reading.fields["spans"])
        reading.fields["features"] = functional.gelu(model.spans_head(ends))


def distinct_spans(words: Sequence[Span], aspects: Sequence[Span]) -> tuple[list[Span], list[int]]:
    """The distinct aspects' words, left to right, and each aspect's place among them."""
    spans = [word_span(words, aspect) for aspect in aspects]
    slots = {span: slot for slot, span in enumerate(sorted(set(spans)))}
    return list(slots), [slots[span] for span in spans]


def span_states(states: Tensor, spans: Tensor) -> Tensor:
    """The first and the last word's state, each with the mean added: `[passes, spans, 2 * hidden]`.

    Args:
        states: `[passes, words, hidden]`.
        spans: `[passes, spans, 2]`.
    """
    passes, mean = torch.arange(len(states), device=states.device)[:, None], pool_words(states, spans)
    first, last = states[passes, spans[..., 0]], states[passes, (spans[..., 1] - 1).clamp(min=0)]
    return torch.cat([first + mean, last + mean], dim=-1) / 2


def graph_nodes(reading: Reading) -> Tensor:
    """The spans that the graph is built around, `[passes, nodes, 2]`.

    With this head they are the aspects that the model finds, if it finds any by itself, and the opinions
    that have none. An aspect that is asked about only reads the graph, so no other one changes its label.
    """
    fields = reading.fields
    if "spans" not in reading.heads:
        return fields["spans"]
    nodes = fields.get("found_spans", fields["spans"])
    if "lone_opinions" in fields:
        nodes = torch.cat([nodes, fields["lone_opinions"]], dim=1)
    return compact(nodes, keys=nodes[..., :1])


def compact(spans: Tensor, keys: Tensor) -> Tensor:
    """`[passes, spans, 2]` without the empty ones, nor those whose `keys` an earlier one has."""
    used = spans[..., 1] > spans[..., 0]
    same = (keys[:, :, None] == keys[:, None]).all(-1) & used[:, None]  # [passes, spans, spans]
    kept = used & ~same.tril(-1).any(-1)
    order = (~kept).long().argsort(dim=1, stable=True)[:, : max(int(kept.sum(1).max()), 1)]
    return (spans * kept[..., None]).gather(1, order[..., None].expand(-1, -1, 2))
