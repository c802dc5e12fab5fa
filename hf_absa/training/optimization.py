"""A learning rate for each part of a model."""

import re
from typing import Any

_LAYER = re.compile(r"\.layers?\.(\d+)\.")
_HEAD_LEARNING_RATE = 5e-4


def parameter_groups(trainer: Any) -> list[dict[str, Any]]:
    """The encoder's groups come first, top layer first, so the Trainer logs the rate that it was given.

    Weight decay is for the encoder. The layers after it have the config's `weight_penalty` instead.
    """
    model, rate, head_rate = trainer.model, trainer.args.learning_rate, trainer.head_learning_rate
    if head_rate is None:
        head_rate = max(rate, _HEAD_LEARNING_RATE) if rate else 0.0
    depth = getattr(model.config.encoder_config, "num_hidden_layers", 0)
    heads, decayed = set(model.head_parameters()), set(trainer.get_decay_parameter_names(model))
    groups: dict[tuple[bool, float, float], list[Any]] = {}
    for name, weight in model.named_parameters():
        height = int(layer[1]) + 1 if (layer := _LAYER.search(name)) else depth * ("final_norm" in name)
        key = (False, head_rate, 0.0)
        if weight not in heads:
            decay = trainer.args.weight_decay if name in decayed else 0.0
            key = (True, rate * trainer.layer_decay ** (depth - height), decay)
        if weight.requires_grad:
            groups.setdefault(key, []).append(weight)
    return [
        {"params": groups[key], "lr": key[1], "weight_decay": trainer.adam_l2 or key[2]}
        for key in sorted(groups, reverse=True)
    ]
