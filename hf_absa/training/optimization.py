"""A learning rate for each part of a model."""

import re
from collections.abc import Collection
from typing import Any

from ..models.base import AbsaModel

_LAYER = re.compile(r"\.layers?\.(\d+)\.")


def parameter_groups(
    model: AbsaModel,
    *,
    decayed: Collection[str],
    rate: float,
    head_rate: float,
    layer_decay: float,
    weight_decay: float,
) -> list[dict[str, Any]]:
    """The encoder's groups come first, top layer first, so the Trainer logs the rate that it was given.

    Weight decay is for the encoder. The layers after it have the config's `weight_penalty` instead.
    """
    depth = getattr(model.config.encoder_config, "num_hidden_layers", 0)
    heads = set(model.head_parameters())
    groups: dict[tuple[bool, float, float], list[Any]] = {}
    for name, weight in model.named_parameters():
        if weight in heads:
            key = (False, head_rate, 0.0)
        else:
            height = int(layer.group(1)) + 1 if (layer := _LAYER.search(name)) else 0
            key = (True, rate * layer_decay ** (depth - height), weight_decay if name in decayed else 0.0)
        if weight.requires_grad:
            groups.setdefault(key, []).append(weight)
    return [
        {"params": groups[key], "lr": key[1], "weight_decay": key[2]} for key in sorted(groups, reverse=True)
    ]
