"""Which opinion is about which aspect, and with what label.

A pass has one table. Its rows are the unnamed subject and then the aspects, and its columns the opinion
that no words carry and then the phrases. A pass has a bounded length, so a long text's cost is linear.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...text.lexicon import Lexicon
from ..base import Pass
from ..base.modeling import pool_words, where_used
from ..losses import Term
from .head import Head, Reading
from .spans import compact, span_states

_GAPS = (0, 1, 2, 3, 4, 6, 9, 14, 22)
_PLACES = 2 * (len(_GAPS) + 1) + 3
_PRIOR = -3.0  # Most cells are no pair.
_COMPLETE = ("aspects", "opinions", "implicit")


class Pairs(Head):
    name = "opinions"
    after_graph = True

    def build(self, hidden_size: int) -> nn.Module:
        sizes = {
            "aspect": 2 * hidden_size,
            "opinion": 2 * hidden_size,
            "pair": 2 * hidden_size,
            "place": _PLACES,
        }
        layers = {name: nn.Linear(size, hidden_size) for name, size in sizes.items()}
        return nn.ModuleDict(layers | {"link": nn.Linear(hidden_size, 1)})

    def targets(self, item: Pass, lexicon: Lexicon) -> np.ndarray:
        return np.array([name in item.segment.marks.complete for name in _COMPLETE], np.int64)

    def is_asked(self, reading: Reading) -> bool:
        return bool(reading.fields.get("pairs"))

    def run(self, model: Any, states: Tensor, reading: Reading) -> None:
        fields, layers = reading.fields, model.opinions_head
        rows, columns, marks = fields["spans"], fields["phrases"], fields.get("spans_targets")
        if marks is not None and not self.is_asked(reading):
            # What the taggers got wrong stays in the table, which so learns to refuse it.
            rows = _joined(marks[..., :2], fields["found_spans"])
            columns = _joined(marks[..., 2:4], columns)
        rows, columns = (functional.pad(spans, (0, 0, 1, 0)) for spans in (rows, columns))

        whole = functional.pad(reading.words.sum(1)[:, None, None], (1, 0))  # [passes, 1, 2]
        aspects, opinions = (
            where_used(layers[name], span_states(states, torch.cat([whole, spans[:, 1:]], 1)), _used(spans))
            for name, spans in (("aspect", rows), ("opinion", columns))
        )
        used = _used(rows)[:, :, None] & _used(columns)[:, None]
        at, row, column = used.nonzero(as_tuple=True)
        aspects, opinions = aspects[at, row], opinions[at, column]  # [cells, hidden]
        gaps, places = _between(rows[:, :, None], columns[:, None])
        between = pool_words(states, gaps.flatten(1, 2)).unflatten(1, gaps.shape[1:3])
        both = layers["pair"](torch.cat([aspects * opinions, between[used].to(aspects.dtype)], -1))
        cells = functional.gelu(aspects + opinions + both + layers["place"](places[used].to(states.dtype)))
        cells = cells.new_zeros(*used.shape, cells.shape[-1]).index_put_((used,), cells)
        dropped = model.dropout(cells)  # [passes, rows, columns, hidden]
        links = layers["link"](dropped).squeeze(-1).float() + _PRIOR
        logits = model.classifier(dropped.flatten(1, 2)).unflatten(1, cells.shape[1:3]).float()

        fields["table"] = rows, columns, dropped
        reading.output["details"] |= {"phrases": columns, "links": links, "pair_logits": logits}
        if marks is not None:
            known = _known(rows, columns, marks, fields["opinions_targets"] == 1)
            reading.output["terms"][self.name] = _loss(
                links, logits, known, marks, marked_cells(rows, columns, marks)
            )


def marked_cells(rows: Tensor, columns: Tensor, marks: Tensor) -> Tensor:
    """`[passes, rows, columns, marks]`, true where a cell is a mark's."""
    return _matches(rows, marks[..., :2])[:, :, None] & _matches(columns, marks[..., 2:4])[:, None]


def _used(spans: Tensor) -> Tensor:
    return functional.pad(spans[:, 1:, 1] > 0, (1, 0), value=True)


def _matches(spans: Tensor, marked: Tensor) -> Tensor:
    return (spans[:, :, None] == marked[:, None]).all(-1) & _used(spans)[..., None]


def _joined(marked: Tensor, found: Tensor) -> Tensor:
    spans = torch.cat([marked.clamp(min=0), found], dim=1)
    return compact(spans, keys=spans)


def _between(aspects: Tensor, opinions: Tensor) -> tuple[Tensor, Tensor]:
    """The words between the two, and their distance and order as one of `_PLACES`, one-hot."""
    start, end = (
        torch.minimum(aspects[..., 1], opinions[..., 1]),
        torch.maximum(aspects[..., 0], opinions[..., 0]),
    )
    distance = torch.bucketize(end - start, torch.tensor(_GAPS, device=start.device), right=True)
    missing = (aspects[..., 1] == 0) + 2 * (opinions[..., 1] == 0)
    place = torch.where(missing > 0, _PLACES - missing, 2 * distance + (aspects[..., 0] < opinions[..., 0]))
    return torch.stack([start, end], -1) * (missing == 0)[..., None], functional.one_hot(place, _PLACES)


def _known(rows: Tensor, columns: Tensor, marks: Tensor, complete: Tensor) -> Tensor:
    """The cells where the lack of a mark is a "no", `[passes, rows, columns]`."""
    aspects, opinions, implicit = complete[:, None].unbind(-1)  # [passes, 1]
    named = aspects | _matches(rows, marks[..., :2]).any(-1)
    known = torch.cat([implicit, named[:, 1:]], dim=1) & opinions & _used(rows)
    # A source that marks only some phrases still gives all of their subjects.
    marked_rows = torch.cat([implicit, _matches(rows, marks[..., :2]).any(-1)[:, 1:]], dim=1)
    marked_columns = functional.pad(_matches(columns, marks[..., 2:4]).any(-1)[:, 1:], (1, 0))
    return (known[:, :, None] & _used(columns)[:, None]) | (marked_rows[:, :, None] & marked_columns[:, None])


def _loss(links: Tensor, logits: Tensor, known: Tensor, marks: Tensor, marked: Tensor) -> Term:
    """For each mark, the links' binary cross-entropy and its label's cross-entropy."""
    linked = marked.any(-1)
    known = known | (linked & (torch.arange(links.shape[2], device=links.device) > 0))
    total = functional.binary_cross_entropy_with_logits(links[known], linked[known].float(), reduction="sum")
    passes, row, column, mark = (marked & (marks[:, None, None, :, 4] >= 0)).nonzero(as_tuple=True)
    labels = functional.cross_entropy(logits[passes, row, column], marks[passes, mark, 4], reduction="sum")
    return Term(total + labels, marked.sum())
