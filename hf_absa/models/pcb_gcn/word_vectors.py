"""Static word vectors in the shape of an encoder and its tokenizer, so that they save like any other."""

from collections.abc import Sequence
from typing import Self

import torch
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, processors
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, PreTrainedConfig, PreTrainedModel, PreTrainedTokenizerFast
from transformers import initialization

from .vector_files import WordVectors

_SPECIAL = ("[PAD]", "[SEP]", "[UNK]")
_WORD = r"\w+(?=n't\b)|n't\b|'(?:s|m|d|re|ve|ll)\b|\w+|\S"


class WordVectorsConfig(PreTrainedConfig):
    model_type = "absa-word-vectors"

    vocab_size: int = len(_SPECIAL)
    num_vectors: int = 1
    hidden_size: int = 300


class WordVectorsModel(PreTrainedModel):
    """The vectors are frozen, so a word that training never saw lies where it should among the rest.

    Words that have no vector share one that is learned.
    """

    config_class = WordVectorsConfig
    _supports_sdpa = True
    rows: Tensor
    vectors: Tensor

    def __init__(self, config: WordVectorsConfig) -> None:
        super().__init__(config)
        # Several words may have one row, as in spaCy's medium models. -1 is no row.
        self.register_buffer("rows", torch.full((config.vocab_size,), -1, dtype=torch.int32))
        self.register_buffer("vectors", torch.zeros(config.num_vectors, config.hidden_size))
        self.unknown = nn.Parameter(torch.zeros(config.hidden_size))
        self.post_init()

    @classmethod
    def from_vectors(cls, source: WordVectors) -> Self:
        count, size = source.table.shape
        model = cls(
            WordVectorsConfig(
                vocab_size=len(_SPECIAL) + len(source.words), num_vectors=count, hidden_size=size
            )
        )
        model.rows[len(_SPECIAL) :] = torch.from_numpy(source.rows)
        table = torch.from_numpy(source.table)
        # Sources differ in scale by a factor of twenty, and the defaults suit GloVe's.
        model.vectors.copy_(table * 0.4 / table.square().mean().sqrt().clamp(min=1e-12))
        return model

    def forward(self, input_ids: Tensor, attention_mask: Tensor | None = None) -> tuple[Tensor]:
        """`[passes, tokens]` to `[passes, tokens, hidden]`."""
        rows = self.rows[input_ids].long()
        return (torch.where(rows[..., None] < 0, self.unknown, self.vectors[rows.clamp(min=0)]),)

    def _init_weights(self, module: nn.Module) -> None:
        initialization.zeros_(self.unknown)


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
