"""YORO's network."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import initialization

from ...core import IGNORE_INDEX
from ..base import AbsaModel, AbsaOutput
from ..base.modeling import Gather, pick, pool_words
from ..heads import HEADS, Reading
from ..heads.spans import graph_nodes
from ..losses import Term, supervised_contrastive
from .configuration import YoroConfig
from .corr_gcn import CorrGcnLayer, normalize
from .graph import RELATIONS, Star, build_star, over_tokens


class YoroForAspectSentiment(AbsaModel):
    config_class = YoroConfig
    config: YoroConfig

    def build(self, hidden_size: int) -> None:
        config = self.config
        self.dropout = nn.Dropout(config.dropout)
        self.layers = nn.ModuleList(
            CorrGcnLayer(hidden_size, bias=config.graph_bias) for _ in range(config.graph_layers)
        )
        self.classifier = nn.Linear(hidden_size, len(config.labels))
        for head in HEADS:
            setattr(self, f"{head.name}_head", head.build(hidden_size) if head.is_on(config) else None)

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)
        if not isinstance(module, nn.Linear):
            return
        if self.config.small_graph_weights and module in self.layers.modules():
            size = module.in_features
            bound = (6 / (size * size + (len(RELATIONS) + 1) * size)) ** 0.5
            initialization.uniform_(module.weight, -bound, bound)
        if self.config.graph_bias and module.bias is not None:
            initialization.uniform_(module.bias, -(module.out_features**-0.5), module.out_features**-0.5)

    def read(
        self, input_ids: Tensor, attention_mask: Tensor, word_tokens: Tensor, **fields: Any
    ) -> AbsaOutput:
        """
        Args:
            input_ids, attention_mask: `[passes, tokens]`.
            word_tokens: `[passes, words, 2]`.
            fields: `spans`, `[passes, slots, 2]`, the aspects' words, and whatever the heads read. The graph
                is given as a `Star`'s fields, or built from `depths` and `in_lexicon`, `[passes, words]`.
        """
        tokens, words = self.encode(input_ids, attention_mask, None), word_tokens[..., 1] > 0
        states = pool_words(tokens, word_tokens)

        def links(spans: Tensor) -> Tensor:
            graph = star if spans is nodes else _graph(fields, words, spans)
            return graph.to_words[:, :, : spans.shape[1]].amax(1)

        names = frozenset(head.name for head in self.config.active_heads)
        reading = Reading(fields, words, links, names, states, word_tokens)
        heads = [head for head in self.config.active_heads if head.is_needed(reading)]
        for head in heads:
            if not head.after_graph:
                head.run(self, states, reading)

        nodes = graph_nodes(reading)
        star, late = _graph(fields, words, nodes), [head for head in heads if head.after_graph]
        if self.config.subword_nodes:
            between_tokens = over_tokens(star, word_tokens, tokens.shape[1])
            features, tokens = self._convolve(tokens, between_tokens, every_word=bool(late))
            states = pool_words(tokens, word_tokens)
        else:
            features, states = self._convolve(states, star, every_word=bool(late))
        if "spans" in reading.heads and self.layers:
            states = states + reading.encoded  # The graph blurs where a span ends.
        for head in late:
            head.run(self, self.dropout(states), reading)

        features = fields.get("features", features)[:, : fields["spans"].shape[1]]
        reading.output["details"] |= star._asdict() | {
            name: fields[name] for name in fields.keys() & {"depths"}
        }
        return AbsaOutput(logits=self.classifier(self.dropout(features)), features=features, **reading.output)

    def _convolve(self, states: Tensor, star: Star, *, every_word: bool) -> tuple[Tensor, Tensor]:
        """The anchors' final states and, if asked for, every word's. The last layer does no more."""
        positions = torch.arange(states.shape[1], device=states.device)
        one_hot = (star.anchors[..., None] == positions).to(states.dtype)  # [passes, slots, words]
        matrices = normalize(one_hot, star.to_anchors, star.to_words, self.config.normalization)
        to_anchors, to_words = (matrix.to(states.dtype) for matrix in matrices)
        for depth, layer in enumerate(self.layers, 1):
            inputs = self.dropout(states) if depth > 1 else states
            if depth == len(self.layers) and not every_word:
                return layer(inputs, one_hot, to_anchors), states
            states = layer(inputs, one_hot, to_anchors, to_words)
        return one_hot @ states, states

    def aspect_terms(
        self, output: AbsaOutput, index: Tensor, labels: Tensor, gather: Gather | None
    ) -> dict[str, Term]:
        config = self.config
        if not config.contrastive_weight:
            return {}
        labelled = labels != IGNORE_INDEX
        source = output["features" if config.contrastive_features == "states" else "logits"]
        features, labels, own = pick(source, index)[labelled], labels[labelled], slice(None)
        if gather is not None:
            features, labels, own = gather(features, labels)
        damped, temperature = config.contrastive_form == "damped", config.contrastive_temperature
        term = supervised_contrastive(features, labels, temperature=temperature, own=own, damped=damped)
        return {"contrastive": term._replace(weight=config.contrastive_weight)}


def _graph(fields: dict[str, Any], words: Tensor, spans: Tensor) -> Star:
    if "anchors" in fields:
        return Star(*(fields[name] for name in Star._fields))
    if "depths" not in fields:
        raise ValueError("These inputs are for other heads. Use processor.for_model(model.config).")
    return build_star(fields["depths"].float(), words, spans, fields["in_lexicon"], fields["rules"])
