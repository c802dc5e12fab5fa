"""How a starter is built, as a file of `hub_configs/starter/recipes/` says."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import yaml

from .mixture import Mixture
from .sources import FOLDER

RECIPES = FOLDER / "recipes"


@dataclass(frozen=True, kw_only=True)
class Stage:
    mixture: Mixture
    learning_rate: float
    head_learning_rate: float
    batch_tokens: int
    layer_decay: float = 1.0
    encoder_dropout: float = 0.0
    weight_averaging: float = 0.1
    adversarial_radius: float = 0.0
    averaged_with_start: bool = False
    """The stage ends halfway between the stage before and what it trained (Wortsman et al. 2022)."""


@dataclass(frozen=True, kw_only=True)
class Recipe:
    encoder: str
    config: dict[str, Any]
    """Settings of `YoroConfig`."""
    processor: dict[str, Any]
    stages: list[Stage]
    start_from: str | None = None
    """Packed weights in the repository's history, as `COMMIT:FOLDER`. Without it, the plain encoder."""
    lora_rank: int | None = None
    frozen_layers: int = 0
    distilled_reviews: int = 0
    """How many real reviews the large starter labels, for the source `distilled`."""
    multilingual: bool = False
    packed: dict[str, Any] = field(default_factory=dict)
    """Settings of the config that were chosen on validation data, after training."""

    def __post_init__(self) -> None:
        if self.lora_rank and any(stage.averaged_with_start for stage in self.stages):
            raise ValueError("The mean of two adapters has twice their rank, so adapters are not averaged.")

    @classmethod
    def read(cls, path: Path) -> Self:
        settings = yaml.safe_load(path.read_text("utf-8"))
        stages = [Stage(**stage | {"mixture": Mixture(**stage["mixture"])}) for stage in settings["stages"]]
        return cls(**settings | {"stages": stages})
