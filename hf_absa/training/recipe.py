"""A training run as one flat mapping of settings, from flags or from a YAML file."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml
from transformers import TrainingArguments

from ..core import AbsaError
from ..data.formats.options import ReadOptions, option
from ..io.text import read_lines
from ..models.architectures import Architecture

_MAX_BASES = 8

Recipe = Mapping[str, Any]
"""Flags by name, as the command line or a YAML file gives them."""
Settings = dict[str, Any]
"""Some of a recipe's flags, as the keywords of whatever takes them."""


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    architecture: str | None = option("yoro (the default), pcb-gcn or pair.")
    encoder: str | None = option(
        "A Hub id or folder. pcb-gcn also takes word vectors: a file or a spaCy model."
    )
    model: str | None = option("A checkpoint to fine-tune, or 'starter'.")
    dataset: str | None = option("A benchmark's name, a file or a prepared dataset.")
    more_datasets: list[str] | None = option("Also train on these, without the first one's held-out texts.")
    validation_dataset: str | None = option("A file to validate on. By default, a tenth is held out.")
    refit: bool = option("Once the settings are chosen: train on the held-out tenth too.", False)
    overwrite: bool = option("Replace an earlier model, or other files, in the output folder.", False)
    languages: list[str] | None = option("The model's languages, such as en de. By default, the data's.")
    head_learning_rate: float | None = option("For the layers after the encoder.")
    layer_decay: float = option("Each encoder layer's learning rate, as a share of the one above.", 1.0)
    weight_averaging: float = option("Average the weights over this share of the steps. 0 for none.", 0.25)
    adversarial_radius: float = option("Also train on embeddings pushed this far the worst way.", 0.0)
    adversarial_turns: bool = option("Take pushed and plain steps in turn, which is a third faster.", False)
    teachers: list[str] | None = option("Distil these checkpoints: learn their probabilities too.")
    adam_l2: float = option("Use Adam with this L2 term on every weight, in place of AdamW's decay.", 0.0)
    lora_rank: int | None = option("Adapt the encoder with LoRA of this rank. It needs the peft extra.")
    freeze_embeddings: bool = option("Leave the encoder's word embeddings as they are.", False)
    frozen_layers: int = option("Leave the embeddings and this many of the lowest layers as they are.", 0)
    encoder_dropout: float | None = option("In place of the encoder's own rates. 0 is faster on a CPU.")
    patience: int | None = option("Stop after this many evaluations without progress.")
    join_clauses: float = option("Add this share of texts made by joining two of opposite polarity.", 0.0)
    num_proc: int | None = option("How many processes parse.")


def read_recipe(name: str | Path, _depth: int = 0) -> Settings:
    """A YAML mapping of flags. Its `base` names another recipe, beside it, that it changes."""
    path = Path(name).expanduser()
    if not path.is_file() and path.suffix != ".yaml":
        path = Path(f"{path}.yaml")
    try:
        recipe = yaml.safe_load("".join(line for _, line in read_lines(path)))
    except (yaml.YAMLError, RecursionError) as error:
        raise AbsaError(f"{path} is not a recipe in YAML: {' '.join(str(error).split())}") from None
    if not isinstance(recipe, dict):
        raise AbsaError(
            f"{path} is not a recipe: expected lines such as 'architecture: yoro'. For data, use --dataset."
        )
    recipe = {str(key).replace("-", "_"): _number(value) for key, value in recipe.items()}
    if "base" not in recipe:
        return recipe
    if _depth == _MAX_BASES:
        raise AbsaError(f"{path}: recipes are based on each other more than {_MAX_BASES} deep.")
    return read_recipe(path.parent / str(recipe.pop("base")), _depth + 1) | recipe


def _number(value: object) -> object:
    """YAML 1.1 takes 2e-5 for text."""
    if isinstance(value, str) and re.fullmatch(r"\d+(\.\d*)?e-?\d+", value):
        return float(value)
    return value


def names(options: type) -> list[str]:
    return [item.name for item in fields(options) if item.init]


def select(recipe: Recipe, wanted: list[str]) -> Settings:
    return {name: recipe[name] for name in wanted if name in recipe}


def check_names(recipe: Recipe, architecture: Architecture) -> None:
    known = [*names(RunOptions), *names(ReadOptions), *names(TrainingArguments)]
    known += [*architecture.config.option_names(), *names(architecture.processor.settings_class)]
    for name in recipe:
        if name not in known:
            advice = "".join(f" Did you mean {close}?" for close in get_close_matches(name, known, 1, 0.8))
            raise AbsaError(f"{name} is not a setting for {architecture.name}.{advice}")
