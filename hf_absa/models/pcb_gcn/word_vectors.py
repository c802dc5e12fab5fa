"""Static word vectors in the shape of an encoder and its tokenizer, so that they save like any other."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Self

import torch
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, processors
from torch import Tensor, nn
from transformers import (
    AutoConfig,
    AutoModel,
    PreTrainedConfig,
    PreTrainedModel,
    PreTrainedTokenizerFast,
    initialization,
)

from .vector_files import WordVectors

_SPECIAL = ("[PAD]", "[SEP]", "[UNK]")
_KINDS = ("plain", "unknown", "negative", "positive")
# Adam moves each weight by about the learning rate, which is little beside a vector of this scale.
_OFFSET_SCALE = 8
_WORD = r"\w+(?=n't\b)|n't\b|'(?:s|m|d|re|ve|ll)\b|\w+|\S"


class WordVectorsConfig(PreTrainedConfig):
    model_type = "absa-word-vectors"

    vocab_size: int = len(_SPECIAL)
    num_vectors: int = 1
    num_tuned: int = 0
    hidden_size: int = 300
    offset_dropout: float = 0.25


class WordVectorsModel(PreTrainedModel):
    """A word is its frozen vector, plus what training has learned about it and about its kind.

    So a word that training never saw keeps its vector. Its kind is its polarity in a lexicon, or
    that it has no vector at all.
    """

    config_class = WordVectorsConfig
    _supports_sdpa = True
    rows: Tensor
    vectors: Tensor
    kinds: Tensor
    tuned_rows: Tensor

    def __init__(self, config: WordVectorsConfig) -> None:
        super().__init__(config)
        # Each of these has an entry for every word, and 0 stands for none.
        for name in ("rows", "tuned_rows", "kinds"):
            self.register_buffer(name, torch.zeros(config.vocab_size, dtype=torch.int32))
        self.register_buffer("vectors", torch.zeros(config.num_vectors + 1, config.hidden_size))
        self.word_offsets = nn.Embedding(config.num_tuned + 1, config.hidden_size, padding_idx=0)
        self.kind_offsets = nn.Embedding(len(_KINDS), config.hidden_size, padding_idx=0)
        self.embedded = nn.Identity()  # Where adversarial training finds a word's whole vector.
        self.post_init()

    @classmethod
    def from_vectors(cls, source: WordVectors) -> Self:
        count, size = source.table.shape
        model = cls(
            WordVectorsConfig(
                vocab_size=len(_SPECIAL) + len(source.words), num_vectors=count, hidden_size=size
            )
        )
        model.rows[len(_SPECIAL) :] = torch.from_numpy(source.rows) + 1
        model.kinds[_SPECIAL.index("[UNK]")] = _KINDS.index("unknown")
        table = torch.from_numpy(source.table)
        # Sources differ in scale by a factor of twenty, and the defaults suit GloVe's.
        model.vectors[1:].copy_(table * 0.4 / table.square().mean().sqrt().clamp(min=1e-12))
        return model

    def forward(self, input_ids: Tensor, attention_mask: Tensor | None = None) -> tuple[Tensor]:
        """`[passes, tokens]` to `[passes, tokens, hidden]`."""
        # Whole offsets drop out, so that the network also learns to read a word that has none.
        ones = torch.ones_like(input_ids, dtype=torch.float32)
        kept = nn.functional.dropout(ones, self.config.offset_dropout, self.training) > 0
        offsets = self.word_offsets(self.tuned_rows[input_ids] * kept)
        offsets = offsets + self.kind_offsets(self.kinds[input_ids])
        return (self.embedded(self.vectors[self.rows[input_ids].long()] + _OFFSET_SCALE * offsets),)

    def get_input_embeddings(self) -> nn.Module:
        return self.word_offsets

    def tune(self, word_ids: Iterable[int]) -> None:
        """Give each of these words an offset of its own, if it has none yet."""
        new = [word for word in sorted(word_ids) if word >= len(_SPECIAL) and not self.tuned_rows[word]]
        if new:
            old = self.word_offsets.weight
            self.tuned_rows[new] = torch.arange(len(new)).to(self.tuned_rows) + len(old)
            grown = torch.cat([old.detach(), old.new_zeros(len(new), old.shape[1])])
            self.word_offsets = nn.Embedding.from_pretrained(
                grown, freeze=not old.requires_grad, padding_idx=0
            )
            self.config.num_tuned += len(new)

    def mark_polarities(self, polarities: Mapping[int, str]) -> None:
        self.kinds[list(polarities)] = torch.tensor([_KINDS.index(side) for side in polarities.values()]).to(
            self.kinds
        )

    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, nn.Embedding):
            initialization.zeros_(module.weight)


def build_tokenizer(words: Sequence[str]) -> PreTrainedTokenizerFast:
    vocabulary = {word: index for index, word in enumerate((*_SPECIAL, *words))}
    tokenizer = Tokenizer(models.WordLevel(vocabulary, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.Sequence(
        [normalizers.NFC(), normalizers.Lowercase(), normalizers.Replace("’", "'")]
    )
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(_WORD), "removed", invert=True)
    tokenizer.post_processor = processors.TemplateProcessing(
        single="$A [SEP]", pair="$A [SEP] $B:1", special_tokens=[("[SEP]", vocabulary["[SEP]"])]
    )
    return PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, pad_token="[PAD]", sep_token="[SEP]", unk_token="[UNK]"
    )


AutoConfig.register(WordVectorsConfig.model_type, WordVectorsConfig, exist_ok=True)
AutoModel.register(WordVectorsConfig, WordVectorsModel, exist_ok=True)
