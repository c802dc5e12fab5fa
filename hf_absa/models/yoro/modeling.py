"""YORO's network."""

import torch
from torch import Tensor, nn
from transformers import initialization

from ...core import IGNORE_INDEX, POLARITIES
from ..base import AbsaModel, AbsaOutput
from ..base.modeling import Gather, pick, pool_words, within
from ..losses import Term, cross_entropy, supervised_contrastive
from .configuration import YoroConfig
from .corr_gcn import CorrGcnLayer, normalize
from .extraction import tags_to_spans
from .graph import RELATIONS, GraphRules, Star, build_star, nearest_anchors, over_tokens
from .syntax import SyntaxHead, syntax_loss

_WEIGHT_TIE = 0.04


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
        self.opinion_head = nn.Linear(hidden_size, len(POLARITIES)) if config.opinion_weight else None
        self.extraction_head = nn.Linear(hidden_size, 3) if config.extraction_head else None
        self.syntax_head = SyntaxHead(hidden_size) if config.syntax_head else None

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
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        word_tokens: Tensor,
        spans: Tensor,
        *,
        anchors: Tensor | None = None,
        to_anchors: Tensor | None = None,
        to_words: Tensor | None = None,
        depths: Tensor | None = None,
        in_lexicon: Tensor | None = None,
        rules: GraphRules | None = None,
        opinion_targets: Tensor | None = None,
        extraction_targets: Tensor | None = None,
        syntax_targets: Tensor | None = None,
        extract: bool = False,
        opinions: bool = False,
    ) -> AbsaOutput:
        """The graph is either given, as a `Star`'s fields, or built here by the `rules`.

        Args:
            input_ids, attention_mask: `[passes, tokens]`.
            word_tokens: `[passes, words, 2]`.
            spans: `[passes, slots, 2]`, the aspects' words. `extract` replaces them.
            depths: `[passes, words]`, a parser's tree. Without it, the syntax head's is used.
            in_lexicon, opinion_targets, extraction_targets, syntax_targets: `[passes, words]`.
        """
        tokens = self.encode(input_ids, attention_mask, None)
        states = pool_words(tokens, word_tokens)
        words = word_tokens[..., 1] > 0
        terms: dict[str, Term] = {}
        unnamed = None
        if self.extraction_head is not None and (extract or opinions or extraction_targets is not None):
            tags = self.extraction_head(states)
            if extraction_targets is not None:
                terms["extraction"] = cross_entropy(
                    tags, extraction_targets, weight=self.config.extraction_weight
                )
            if extract or opinions:
                found = tags_to_spans(tags, words, self.config.extraction_threshold)
                spans, unnamed = (found, None) if extract else (spans, _apart_from(spans, found, words))
        if self.syntax_head is not None:
            predicted = self.syntax_head(states).float()
            if syntax_targets is not None:
                terms["syntax"] = syntax_loss(predicted, syntax_targets, weight=self.config.syntax_weight)
            depths = predicted.detach() if depths is None else depths

        if anchors is not None and to_anchors is not None and to_words is not None:
            star = Star(anchors, to_anchors, to_words)
        elif depths is not None and in_lexicon is not None and rules is not None:
            star = build_star(depths.float(), words, spans, in_lexicon, rules)
        else:
            raise ValueError("These inputs are for other heads. Call processor.follow(model.config) first.")

        every_word = self.opinion_head is not None and (opinions or opinion_targets is not None)
        if self.config.subword_nodes:
            between_tokens = over_tokens(star, word_tokens, tokens.shape[1])
            features, tokens = self._convolve(tokens, between_tokens, every_word=every_word)
            states = pool_words(tokens, word_tokens)
        else:
            features, states = self._convolve(states, star, every_word=every_word)
        features = features[:, : spans.shape[1]]
        opinion_words = None
        if self.opinion_head is not None and every_word:
            polarities = self.opinion_head(self.dropout(states))
            if opinion_targets is not None:
                terms["opinion"] = cross_entropy(
                    polarities, opinion_targets, weight=self.config.opinion_weight
                )
            if opinions:
                # Aspects that were not asked about keep their own opinion words.
                claimants, claims = spans, star
                if unnamed is not None and depths is not None and in_lexicon is not None and rules:
                    claimants = torch.cat([spans, unnamed], dim=1)
                    claims = build_star(depths.float(), words, claimants, in_lexicon, rules)
                polar = words & (polarities.argmax(-1) != 1)
                opinion_words = _attribute(polar, claimants, claims)[:, : spans.shape[1]]
        return AbsaOutput(
            logits=self.classifier(self.dropout(features)),
            terms=terms,
            features=features,
            spans=spans if extract else None,
            opinions=opinion_words,
            details=star._asdict() | ({} if depths is None else {"depths": depths}),
        )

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
        terms = super().aspect_terms(output, index, labels, gather)
        config = self.config
        if config.contrastive_weight:
            labelled = labels != IGNORE_INDEX
            source = output["features" if config.contrastive_features == "states" else "logits"]
            features, labels, own = pick(source, index)[labelled], labels[labelled], slice(None)
            if gather is not None:
                features, labels, own = gather(features, labels)
            terms["contrastive"] = supervised_contrastive(
                features,
                labels,
                temperature=config.contrastive_temperature,
                weight=config.contrastive_weight,
                own=own,
                damped=config.contrastive_form == "damped",
            )
        return terms


def _apart_from(spans: Tensor, found: Tensor, words: Tensor) -> Tensor:
    """`found`, `[passes, slots, 2]`, with the slots emptied that share a word with `spans`."""
    taken = within(spans, words.shape[1]).any(1, keepdim=True)  # [passes, 1, words]
    return found * ~(within(found, words.shape[1]) & taken).any(-1, keepdim=True)


def _attribute(polar: Tensor, spans: Tensor, star: Star) -> Tensor:
    """Give each polar word `[passes, words]` to the aspect that it is most strongly linked to.

    An aspect left with none shares the words that are linked as strongly to it, as in "the food and
    the service were great".
    """
    slots = spans.shape[1]
    strength = star.to_words[:, :, :slots].amax(1)  # [passes, slots, words]
    anchors = torch.where(spans[..., 1] > 0, spans[..., 0], -1)
    closest, nearest = nearest_anchors(strength, anchors, _WEIGHT_TIE)
    candidates = (polar & ~within(spans, polar.shape[1]).any(1))[:, None] & (strength > 0)
    own = candidates & nearest
    return torch.where(own.any(-1, keepdim=True), own, candidates & closest)
