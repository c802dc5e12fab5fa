"""The one table of architectures."""

from typing import NamedTuple

from transformers import AutoConfig, AutoModel, AutoProcessor, PreTrainedConfig

from ..core import AbsaError
from . import pair, pcb_gcn, yoro
from .base import AbsaConfig, AbsaModel, AbsaProcessor


class Architecture(NamedTuple):
    name: str
    config: type[AbsaConfig]
    model: type[AbsaModel]
    processor: type[AbsaProcessor]


ARCHITECTURES = (
    Architecture("yoro", yoro.YoroConfig, yoro.YoroForAspectSentiment, yoro.YoroProcessor),
    Architecture("pcb-gcn", pcb_gcn.PcbGcnConfig, pcb_gcn.PcbGcnForAspectSentiment, pcb_gcn.PcbGcnProcessor),
    Architecture("pair", pair.PairConfig, pair.PairForAspectSentiment, pair.PairProcessor),
)


def find_architecture(key: str | PreTrainedConfig) -> Architecture:
    """By its name, or by a model's config."""
    for row in ARCHITECTURES:
        if isinstance(key, row.config) or (
            isinstance(key, str) and key.lower().replace("_", "-") == row.name
        ):
            return row
    names = ", ".join(row.name for row in ARCHITECTURES)
    raise AbsaError(
        f"Expected one of the architectures {names}, received {getattr(key, 'model_type', key)!r}."
    )


for _row in ARCHITECTURES:
    AutoConfig.register(_row.config.model_type, _row.config, exist_ok=True)
    AutoModel.register(_row.config, _row.model, exist_ok=True)
    AutoProcessor.register(_row.config, _row.processor, exist_ok=True)
