"""The `TrainingArguments` that a recipe leaves unsaid."""

import math
from typing import Any

from transformers import TrainingArguments

from ..core import AbsaError
from ..models.base import AbsaConfig

_LEAST_STEPS = 150
_MOST_EPOCHS = 30
_EVALUATIONS_OF_A_SMALL_FILE = 5
_LEAST_TEXTS_FOR_ACCURACY = 100


def make_arguments(values: dict[str, Any]) -> TrainingArguments:
    try:
        return TrainingArguments(**values)
    except (ValueError, TypeError) as error:
        raise AbsaError(str(error)) from error


def with_defaults(
    given: dict[str, Any], config: AbsaConfig, train_texts: int, validation_texts: int, devices: int
) -> dict[str, Any]:
    defaults = config.training_defaults() | {"per_device_eval_batch_size": 16, "logging_steps": 50}
    size = (defaults | given)["per_device_train_batch_size"] * devices
    if size < 1:
        raise AbsaError(f"Expected a batch size of at least 1, received {size}.")
    steps = given.get("eval_steps") or given.get("save_steps")
    # A small file needs more epochs to make enough steps, but not a checkpoint after each.
    steps_per_epoch = math.ceil(train_texts / size)
    epochs = min(math.ceil(_LEAST_STEPS / steps_per_epoch), _MOST_EPOCHS)
    if epochs > defaults["num_train_epochs"] and not given.keys() & {"num_train_epochs", "max_steps"}:
        defaults["num_train_epochs"] = epochs
        steps = steps or epochs * steps_per_epoch // _EVALUATIONS_OF_A_SMALL_FILE

    plan = given.get("eval_strategy") or given.get("save_strategy") or ("steps" if steps else "epoch")
    defaults |= {"eval_strategy": plan, "save_strategy": plan, "save_total_limit": 2}
    if steps:
        defaults |= {"eval_steps": steps, "save_steps": steps}
    defaults["load_best_model_at_end"] = plan != "no" and given.get("save_strategy", plan) == plan
    defaults["restore_callback_states_from_checkpoint"] = True  # Or resuming would renew the patience.
    if plan != "no":
        # On a few texts accuracy mostly ties, and a tie would keep the earliest checkpoint.
        defaults["metric_for_best_model"] = (
            "accuracy" if validation_texts >= _LEAST_TEXTS_FOR_ACCURACY else "loss"
        )
    return defaults | given
