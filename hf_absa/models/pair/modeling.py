"""A linear classifier on the first token of `[CLS] text [SEP] aspect [SEP]`."""

from torch import Tensor, nn

from ..base import AbsaConfig, AbsaModel, AbsaOutput


class PairConfig(AbsaConfig):
    model_type = "absa-pair"

    dropout: float = 0.1
    weight_penalty: float = 0.0


class PairForAspectSentiment(AbsaModel):
    config_class = PairConfig

    def build(self, hidden_size: int) -> None:
        self.dropout = nn.Dropout(self.config.dropout)
        self.classifier = nn.Linear(hidden_size, len(self.config.labels))

    def read(self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor) -> AbsaOutput:
        """Each input is `[passes, tokens]`."""
        first = self.encode(input_ids, attention_mask, token_type_ids)[:, :1]  # [passes, 1, hidden]
        return AbsaOutput(logits=self.classifier(self.dropout(first)), features=first)
