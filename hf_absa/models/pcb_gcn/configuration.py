"""The settings of PCB-GCN's network. Those of its graph belong to the processor."""

from typing import Any

from ..base import AbsaConfig
from ..base.configuration import check_choice
from .word_vectors import WordVectorsConfig


class PcbGcnConfig(AbsaConfig):
    """
    Args:
        lstm_size: the size of each of the BiLSTM's directions.
        graph_layers: how many residual GCN layers follow it.
        bidirectional: convolve over the tree's transpose too.
        fusion: let the BiLSTM's and the GCN's states attend to each other.
        fusion_form: `attention` takes a softmax of F. `co-attention` multiplies by F, as Lu et al. do.
        aspect_marker: add a learned vector to the aspect's words, which tells two mentions apart.
        tune_words: with static vectors, learn an offset for each word that training sees twice.
        polarity_hints: with static vectors, learn an offset for each side of the default lexicon.
    """

    model_type = "pcb-gcn"

    weight_penalty: float = 1e-5
    lstm_size: int = 128
    graph_layers: int = 2
    bidirectional: bool = True
    fusion: bool = True
    fusion_form: str = "attention"
    aspect_marker: bool = True
    tune_words: bool = True
    polarity_hints: bool = True

    def __post_init__(self, **kwargs: Any) -> None:
        check_choice("fusion_form", self.fusion_form, ("attention", "co-attention"))
        super().__post_init__(**kwargs)

    def training_defaults(self) -> dict[str, Any]:
        is_static = isinstance(self.encoder_config, WordVectorsConfig)
        return super().training_defaults() | (
            {"learning_rate": 2e-3, "num_train_epochs": 6} if is_static else {}
        )
