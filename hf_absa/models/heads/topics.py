"""Topics, scored against the embeddings of their names, so that no weight belongs to any one topic."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...text.lexicon import Lexicon
from ..base import Pass
from ..losses import Term
from .head import Head, Reading
from .pairs import marked_cells

_SIZE = 128
_SCALE = _SIZE**-0.5
_PRIOR = -2.0  # Most topics are absent from most texts.


class Topics(Head):
    """Each topic attends to the words, which say whether the pass speaks of it and with what label.

    A result's score for a topic adds its own state's to the pass's.
    """

    name = "topics"
    after_graph = True

    def build(self, hidden_size: int) -> nn.Module:
        sizes = {"name": 3 * _SIZE, "word": 2 * _SIZE, "result": _SIZE, "verdict": hidden_size}
        return nn.ModuleDict({name: nn.Linear(hidden_size, size) for name, size in sizes.items()})

    def targets(self, item: Pass, lexicon: Lexicon) -> np.ndarray:
        return np.array(item.segment.marks.topics, np.int64)

    def is_asked(self, reading: Reading) -> bool:
        return "topic_vectors" in reading.fields or "topic_ids" in reading.fields

    def is_needed(self, reading: Reading) -> bool:
        return self.is_asked(reading)

    def run(self, model: Any, states: Tensor, reading: Reading) -> None:
        fields, layers = reading.fields, model.topics_head
        if (names := fields.get("topic_vectors")) is None:
            names = model.embed_topics(fields["topic_ids"], fields["topic_mask"])
        names = functional.layer_norm(names, names.shape[-1:])
        queries, probes, meanings = (layers["name"](names) * _SCALE).chunk(3, -1)  # [topics, size]
        keys, values = layers["word"](states).chunk(2, -1)  # [passes, words, size]
        attention = (keys @ queries.T).float().masked_fill(~reading.words[..., None], -1e9).softmax(1)
        spoken = (attention * (values @ probes.T)).sum(1) + _PRIOR  # [passes, topics]
        heard = attention.mT.to(states.dtype) @ states  # [passes, topics, hidden]
        verdicts = model.classifier(model.dropout(functional.gelu(layers["verdict"](heard)))).float()

        rows, columns, cells = fields.get("table") or _aspects_alone(fields)
        scores = (layers["result"](cells) @ meanings.T).float() + functional.logsigmoid(spoken)[:, None, None]
        reading.output["details"] |= {
            "topic_scores": scores,
            "spoken_topics": spoken,
            "topic_logits": verdicts,
        }
        if (marks := fields.get("spans_targets")) is not None:
            known = (fields["topics_targets"] == 1).expand_as(spoken)
            wanted = marks[..., 5:] == torch.arange(
                len(names), device=marks.device
            )  # [passes, marks, topics]
            in_cells = (
                marked_cells(rows, columns, _without_opinions(marks, reading)).flatten(1, 2).float()
                @ wanted.float()
            ) > 0
            in_cells[:, 0] = False  # A result with no words takes its topic from the pass.
            total = _choice_loss(spoken[:, None], wanted.any(1, keepdim=True), known)
            total += _choice_loss(scores.flatten(1, 2), in_cells, known, only_marked=True)
            passes, mark, topic = (wanted & (marks[..., 4:5] >= 0)).nonzero(as_tuple=True)
            total += functional.cross_entropy(
                verdicts[passes, topic], marks[passes, mark, 4], reduction="sum"
            )
            reading.output["terms"][self.name] = Term(total, wanted.sum())


def _aspects_alone(fields: dict[str, Any]) -> tuple[Tensor, Tensor, Tensor]:
    """The table of a model that finds no opinions, with one column."""
    rows, cells = (functional.pad(fields[name], (0, 0, 1, 0)) for name in ("spans", "features"))
    return rows, rows[:, :1], cells[:, :, None]


def _without_opinions(marks: Tensor, reading: Reading) -> Tensor:
    return marks if "opinions" in reading.heads else marks * marks.new_tensor([1, 1, 0, 0, 1, 1])


def _choice_loss(scores: Tensor, wanted: Tensor, known: Tensor, *, only_marked: bool = False) -> Tensor:
    """Binary cross-entropy, since several topics may hold, and a softmax against the wrong ones.

    Args:
        scores, wanted: `[passes, items, topics]`.
        known: `[passes, topics]`, where not wanted means wrong.
    """
    wrong = known[:, None] & ~wanted & (wanted.any(-1, keepdim=True) if only_marked else True)
    each = functional.binary_cross_entropy_with_logits(scores, wanted.float(), reduction="none")
    rivals = scores.masked_fill(~wrong, -1e4).logsumexp(-1, keepdim=True)
    return (each * (wanted | wrong)).sum() + (functional.softplus(rivals - scores) * wanted).sum()
