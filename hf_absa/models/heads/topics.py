"""Topics, scored against the embeddings of their names, so that no weight belongs to any one topic."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...text.lexicon import Lexicon
from ..base import Pass
from ..base.modeling import pool_words
from ..losses import Term
from .head import Head, Reading
from .pairs import marked_cells

_SIZE = 128
_SCALE = _SIZE**-0.5
_PRIOR = -2.0  # Most topics are absent from most texts.
_LIKENESS = 12.0
_USUAL_LIKENESS = 0.3 * _LIKENESS
_HOLDING_WEIGHT = 3.0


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
        rows, columns, cells = fields.get("table") or _aspects_alone(fields)
        pull, evidence = (keys @ queries.T).float(), values @ probes.T  # [passes, words, topics]
        scores = (layers["result"](cells) @ meanings.T).float()  # [passes, rows, columns, topics]
        if model.config.open_topics:
            alike = _likeness(reading.encoded, names)
            pull, evidence = pull + alike, evidence + alike - _USUAL_LIKENESS
            of_rows, of_columns = pool_words(alike, rows)[:, :, None], pool_words(alike, columns)[:, None]
            scores = scores + torch.maximum(of_rows, of_columns) - _USUAL_LIKENESS
        attention = pull.masked_fill(~reading.words[..., None], -1e9).softmax(1)
        spoken = (attention * evidence).sum(1) + _PRIOR  # [passes, topics]
        scores = scores + functional.logsigmoid(spoken)[:, None, None]

        def verdicts(heard: Tensor) -> Tensor:
            return model.classifier(model.dropout(functional.gelu(layers["verdict"](heard)))).float()

        weights = attention.mT.to(states.dtype)  # [passes, topics, words]
        reading.output["details"] |= {"topic_scores": scores, "spoken_topics": spoken}
        if (marks := fields.get("spans_targets")) is None:
            reading.output["details"]["topic_logits"] = verdicts(weights @ states)
            return
        known = (fields["topics_targets"] == 1).expand_as(spoken)
        wanted = marks[..., 5:] == torch.arange(len(names), device=marks.device)  # [passes, marks, topics]
        marked = marked_cells(rows, columns, _without_opinions(marks, reading)).flatten(1, 2)
        in_cells = (marked.float() @ wanted.float()) > 0
        in_cells[:, 0] = False  # A result with no words takes its topic from the pass.
        passes, cell = in_cells.any(-1).nonzero(as_tuple=True)
        total = _choice_loss(spoken, wanted.any(1), known)
        total += _choice_loss(scores.flatten(1, 2)[passes, cell], in_cells[passes, cell], known[passes])
        is_labelled = wanted.any(-1) & (marks[..., 4] >= 0)
        labels = verdicts(wanted.to(states.dtype) @ weights @ states)[is_labelled]
        total += functional.cross_entropy(labels, marks[..., 4][is_labelled], reduction="sum")
        reading.output["terms"][self.name] = Term(total, wanted.sum(), model.config.topics_weight)
        if (held := fields.get("held_vectors")) is not None:
            now = model.embed_topics(fields["topic_ids"], fields["topic_mask"])
            drift = 1 - functional.cosine_similarity(now.float(), held)
            reading.output["terms"]["names"] = Term(
                drift.sum(), drift.new_tensor(len(drift)), _HOLDING_WEIGHT
            )


def _likeness(words: Tensor, names: Tensor) -> Tensor:
    """The scaled cosine of `[passes, words, hidden]` and `[topics, hidden]`: `[passes, words, topics]`."""
    return _LIKENESS * (functional.normalize(words, dim=-1) @ functional.normalize(names, dim=-1).T).float()


def _aspects_alone(fields: dict[str, Any]) -> tuple[Tensor, Tensor, Tensor]:
    """The table of a model that finds no opinions, with one column."""
    rows, cells = (functional.pad(fields[name], (0, 0, 1, 0)) for name in ("spans", "features"))
    return rows, rows[:, :1], cells[:, :, None]


def _without_opinions(marks: Tensor, reading: Reading) -> Tensor:
    return marks if "opinions" in reading.heads else marks * marks.new_tensor([1, 1, 0, 0, 1, 1])


def _choice_loss(scores: Tensor, wanted: Tensor, known: Tensor) -> Tensor:
    """Binary cross-entropy, since several topics may hold, and a softmax against the wrong ones.

    Args:
        scores, wanted: `[items, topics]`.
        known: `[items, topics]`, where not wanted means wrong.
    """
    wrong = known & ~wanted
    each = functional.binary_cross_entropy_with_logits(scores, wanted.float(), reduction="none")
    rivals = scores.masked_fill(~wrong, -1e4).logsumexp(-1, keepdim=True)
    return (each * (wanted | wrong)).sum() + (functional.softplus(rivals - scores) * wanted).sum()
