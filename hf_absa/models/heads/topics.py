"""Topics, scored against the embeddings of their names, so that no weight belongs to any one topic."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...text.lexicon import Lexicon
from ..base import Pass
from ..base.modeling import pool_words
from ..losses import Term
from .cells import UNNAMED, Cells, in_use, with_empty_first
from .head import Head
from .marks import MarkTensors
from .pairs import WORDLESS, PairTable, marked_cells
from .quotes import QuoteTable
from .reading import Reading
from .spans import AspectStates

_SIZE = 128
_SCALE = _SIZE**-0.5
_PRIOR = -2.0  # Most topics are absent from most texts.
_LIKENESS = 12.0
_USUAL_LIKENESS = 0.3 * _LIKENESS
_HOLDING_WEIGHT = 3.0


@dataclass(frozen=True)
class TopicScores:
    """All are logits."""

    spoken: Tensor  # [passes, topics], whether the pass speaks of it
    of_pairs: Tensor  # [passes, rows, columns, topics]. A model without pairs has one column
    logits: Tensor  # [passes, topics, labels], the pass's label for it
    peak_words: Tensor  # [passes, topics], the word that it attends to most


@dataclass(frozen=True)
class QuoteTopics:
    scores: Tensor  # [passes, rows, quotes, topics], logits


@dataclass(frozen=True)
class _Attention:
    """How each topic reads a batch."""

    meanings: Tensor  # [topics, size]
    weights: Tensor  # [passes, topics, words]
    spoken: Tensor  # [passes, topics]
    likeness: Tensor | None  # [passes, words, topics], for open topics


class TopicsHead(Head):
    """Each topic attends to the words, which say whether the pass speaks of it and with what label.

    A result's score for a topic adds its own state's to the pass's.
    """

    name = "topics"
    after_graph = True
    needs = ("spans",)

    def build(self, hidden_size: int) -> nn.Module:
        sizes = {"name": 3 * _SIZE, "word": 2 * _SIZE, "result": _SIZE, "verdict": hidden_size}
        return nn.ModuleDict({name: nn.Linear(hidden_size, size) for name, size in sizes.items()})

    def targets(self, item: Pass, lexicon: Lexicon) -> np.ndarray:
        return np.array(item.segment.marks.topics, np.int64)

    def is_needed(self, reading: Reading) -> bool:
        return reading.names.topic_vectors is not None or reading.names.ids is not None

    def run(self, model: Any, states: Tensor, reading: Reading) -> None:
        attention = self._attend(model, states, reading)
        if reading.marks is not None:
            self.add_term(self._loss(model, states, reading, reading.marks, attention), model, reading)
            _hold_names(model, reading)
        elif reading.switches.by_quote:
            cells = reading.outputs[QuoteTable].cells
            reading.outputs.add(QuoteTopics(cells.spread(self._score(model, cells, attention))))
        else:
            cells = _pair_cells(reading)
            scores = TopicScores(
                spoken=attention.spoken,
                of_pairs=cells.spread(self._score(model, cells, attention)),
                logits=self._verdicts(model, attention.weights @ states),
                peak_words=attention.weights.argmax(-1),
            )
            reading.outputs.add(scores)

    def _attend(self, model: Any, states: Tensor, reading: Reading) -> _Attention:
        layers, names = self.layers(model), reading.names.topic_vectors
        if names is None:
            names = model.embed_topics(reading.names.ids, reading.names.mask)
        names = functional.layer_norm(names, names.shape[-1:])
        queries, probes, meanings = (layers["name"](names) * _SCALE).chunk(3, -1)  # [topics, size]
        keys, values = layers["word"](states).chunk(2, -1)  # [passes, words, size]
        pull, evidence = (keys @ queries.T).float(), values @ probes.T  # [passes, words, topics]
        likeness = None
        if model.config.open_topics:
            # A padding word is all zeros, and float16 is too coarse for the term that guards its division.
            words = functional.normalize(reading.encoded.float(), dim=-1)
            cosines = words @ functional.normalize(names.float(), dim=-1).T
            likeness = _LIKENESS * cosines.float()
            pull = pull + likeness
            evidence = evidence + likeness - _USUAL_LIKENESS
        weights = pull.masked_fill(~reading.words[..., None], -1e9).softmax(1)
        spoken = (weights * evidence).sum(1) + _PRIOR
        return _Attention(meanings, weights.mT.to(states.dtype), spoken, likeness)

    def _score(self, model: Any, cells: Cells, attention: _Attention) -> Tensor:
        """`[cells, topics]`."""
        at, row, column = cells.used.nonzero(as_tuple=True)
        scores = (self.layers(model)["result"](cells.states) @ attention.meanings.T).float()
        if attention.likeness is not None:
            of_rows = pool_words(attention.likeness, cells.rows)[at, row]
            of_columns = pool_words(attention.likeness, cells.columns)[at, column]
            scores = scores + torch.maximum(of_rows, of_columns) - _USUAL_LIKENESS
        return scores + functional.logsigmoid(attention.spoken)[at]

    def _verdicts(self, model: Any, heard: Tensor) -> Tensor:
        """`[..., hidden]` to `[..., labels]`."""
        return model.classifier(model.dropout(functional.gelu(self.layers(model)["verdict"](heard)))).float()

    def _loss(
        self, model: Any, states: Tensor, reading: Reading, marks: MarkTensors, attention: _Attention
    ) -> Term:
        known = (reading.targets[self.name] == 1).expand_as(attention.spoken)  # [passes, topics]
        wanted = marks.topics[..., None] == torch.arange(known.shape[1], device=known.device)
        total = _choice_loss(attention.spoken, wanted.any(1), known)

        def cells_loss(cells: Cells, marked: Tensor) -> Tensor:
            """`marked` is `[passes, rows, columns, marks]`."""
            in_cells = (marked.flatten(1, 2).float() @ wanted.float())[cells.used.flatten(1)] > 0
            has_topic = in_cells.any(-1)  # [cells]
            passes = cells.used.nonzero()[has_topic, 0]
            scores = self._score(model, cells, attention)[has_topic]
            return _choice_loss(scores, in_cells[has_topic], known[passes])

        cells = _pair_cells(reading)
        opinions = marks.opinions
        if "opinions" not in reading.heads:
            opinions = torch.zeros_like(opinions)
        marked = marked_cells(cells, marks.aspects, opinions)
        marked[:, UNNAMED, WORDLESS] = False  # A result with no words takes its topic from the pass.
        total = total + cells_loss(cells, marked)
        if quotes := reading.outputs.get(QuoteTable):
            # A quote has about two cells for each result, and should weigh as one.
            total = total + cells_loss(quotes.cells, quotes.marks_of_cells(marks)) / 2

        is_labelled = wanted.any(-1) & (marks.labels >= 0)
        heard = (wanted.to(states.dtype) @ attention.weights @ states)[is_labelled]
        verdicts = self._verdicts(model, heard)
        total = total + functional.cross_entropy(verdicts, marks.labels[is_labelled], reduction="sum")
        return Term(total, wanted.sum())


def _pair_cells(reading: Reading) -> Cells:
    """A model that finds no opinions has a table of one column."""
    if pairs := reading.outputs.get(PairTable):
        return pairs.cells
    rows = with_empty_first(reading.aspects)
    features = functional.pad(reading.outputs[AspectStates].features, (0, 0, 1, 0))
    used = in_use(rows)
    return Cells(rows, rows[:, :1], used[..., None], features[used])


def _hold_names(model: Any, reading: Reading) -> None:
    """Keep the encoder's embeddings of some names where they began."""
    if reading.names.held_vectors is None:
        return
    now = model.embed_topics(reading.names.ids, reading.names.mask)
    drift = 1 - functional.cosine_similarity(now.float(), reading.names.held_vectors)
    reading.terms["names"] = Term(drift.sum(), drift.new_tensor(len(drift)), _HOLDING_WEIGHT)


def _choice_loss(scores: Tensor, wanted: Tensor, known: Tensor) -> Tensor:
    """Binary cross-entropy, since several topics may hold, and a softmax against the wrong ones.

    Args:
        scores, wanted: `[items, topics]`.
        known: `[items, topics]`, where not wanted means wrong.
    """
    wrong = known & ~wanted
    each = functional.binary_cross_entropy_with_logits(scores, wanted.float(), reduction="none")
    others = scores.masked_fill(~wrong, -1e4).logsumexp(-1, keepdim=True)
    return (each * (wanted | wrong)).sum() + (functional.softplus(others - scores) * wanted).sum()
