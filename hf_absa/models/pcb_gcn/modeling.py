"""PCB-GCN's network."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel, PreTrainedTokenizerBase

from ...text.lexicon import load_lexicon
from ..base import AbsaModel, AbsaOutput
from ..base.modeling import pool_words, within
from .configuration import PcbGcnConfig
from .layers import BiLstm, CoAttentionFusion, CollaborativeFusion, ResidualGcnLayer
from .vector_files import load_vectors, names_vectors
from .word_vectors import WordVectorsModel


class PcbGcnForAspectSentiment(AbsaModel):
    config_class = PcbGcnConfig
    config: PcbGcnConfig

    @classmethod
    def load_encoder(cls, encoder: str | Path, **loading: Any) -> PreTrainedModel:
        """Also takes a GloVe or word2vec text file, or a spaCy model that has vectors."""
        if names_vectors(encoder):
            vectors: Any = WordVectorsModel.from_vectors(load_vectors(encoder))
            dtype = loading.get("dtype", "auto")
            return vectors.to(vars(torch).get(dtype, torch.float32) if isinstance(dtype, str) else dtype)
        return super().load_encoder(encoder, **loading)

    def adapt_to(self, texts: Iterable[str], tokenizer: PreTrainedTokenizerBase) -> None:
        if not isinstance(self.encoder, WordVectorsModel):
            return
        if self.config.tune_words and type(self.encoder.word_offsets) is nn.Embedding:
            counts = Counter(chain.from_iterable(tokenizer(list(texts), split_special_tokens=True).input_ids))
            self.encoder.tune(word for word, count in counts.items() if count > 1)
        if self.config.polarity_hints:
            ids = tokenizer.get_vocab()
            self.encoder.mark_polarities(
                {ids[w]: side for w, side in load_lexicon("default").items() if w in ids}
            )

    def build(self, hidden_size: int) -> None:
        config, size = self.config, 2 * self.config.lstm_size
        self.dropout = nn.Dropout(config.dropout)
        self.marker = nn.Linear(1, hidden_size, bias=False) if config.aspect_marker else None
        self.context = BiLstm(hidden_size, config.lstm_size)
        self.layers = nn.ModuleList(
            ResidualGcnLayer(size, bidirectional=config.bidirectional) for _ in range(config.graph_layers)
        )
        fusion = CollaborativeFusion if config.fusion_form == "attention" else CoAttentionFusion
        self.fusion = fusion(size) if config.fusion else None
        self.classifier = nn.Linear(size, len(config.labels))

    def read(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        token_type_ids: Tensor,
        word_tokens: Tensor,
        aspect_words: Tensor,
        adjacency: Tensor,
    ) -> AbsaOutput:
        """
        Args:
            input_ids, attention_mask, token_type_ids: `[passes, tokens]`, the text and the aspect.
            word_tokens: `[passes, words, 2]`.
            aspect_words: `[passes, 2]`.
            adjacency: `[passes, words, words]`, A' from head to dependent.
        """
        states = self.dropout(pool_words(self.encode(input_ids, attention_mask, token_type_ids), word_tokens))
        words = word_tokens[..., 1] > 0
        in_aspect = within(aspect_words, words.shape[1])[..., None]  # [passes, words, 1]
        if self.marker is not None:
            states = states + self.marker(in_aspect.to(states.dtype))
        states = context = self.dropout(self.context(states, words))
        for layer in self.layers:
            states = layer(states, adjacency.to(states.dtype))
        if self.fusion is not None:
            states = self.fusion(context, states, words)
        pooled = torch.where(in_aspect, states, -torch.inf).amax(1, keepdim=True)  # [passes, 1, size]
        return AbsaOutput(logits=self.classifier(pooled), features=pooled)
