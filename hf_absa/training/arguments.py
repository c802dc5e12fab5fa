"""The `TrainingArguments` that a user leaves unsaid, and those that cannot be followed."""

import math
import os
import warnings
from copy import copy
from typing import Any

from transformers import TrainingArguments
from transformers.trainer_utils import IntervalStrategy, SaveStrategy

from ..core import AbsaError
from ..models.base import AbsaConfig

_LEAST_STEPS = 150
_MOST_EPOCHS = 30
_EVALUATIONS_OF_A_SMALL_FILE = 5
_LEAST_TEXTS_FOR_ACCURACY = 100
LEAST_TEXTS_TO_CHOOSE_ON = 50


def make_arguments(values: dict[str, Any]) -> TrainingArguments:
    try:
        return TrainingArguments(**values)
    except (ValueError, TypeError) as error:
        raise AbsaError(str(error)) from error


def with_defaults(
    given: dict[str, Any],
    config: AbsaConfig,
    train_texts: int,
    validation_texts: int,
    devices: int,
    measure: str = "accuracy",
    is_patient: bool = False,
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
    # On a handful of texts, an early checkpoint that has learned nothing often comes out best by luck.
    chooses = validation_texts >= LEAST_TEXTS_TO_CHOOSE_ON or "metric_for_best_model" in given or is_patient
    defaults["load_best_model_at_end"] = chooses and plan != "no" and given.get("save_strategy", plan) == plan
    defaults["restore_callback_states_from_checkpoint"] = True  # Or resuming would renew the patience.
    if plan != "no":
        # On a few texts accuracy mostly ties, and a tie would keep the earliest checkpoint.
        defaults["metric_for_best_model"] = (
            "loss" if measure == "accuracy" and validation_texts < _LEAST_TEXTS_FOR_ACCURACY else measure
        )
    return defaults | given


def adapt_arguments(given: TrainingArguments, *, has_validation: bool, measure: str) -> TrainingArguments:
    """The trainer's own copy."""
    if int(os.environ.get("WORLD_SIZE", 1)) > given.world_size and "LOCAL_RANK" in os.environ:
        raise AbsaError("These processes would each train alone. On CPUs, set use_cpu=True.")
    for limit in _limits(given):
        warnings.warn(limit, stacklevel=3)
    args = copy(given)
    args.remove_unused_columns, args.label_names = False, ["labels"]
    args.dataloader_pin_memory &= args.device.type == "cuda"
    # DataParallel would cut the passes apart from their texts. Several GPUs need several processes.
    args._n_gpu = min(args.n_gpu, 1)
    if has_validation and (args.eval_strategy, args.save_strategy, args.save_steps) == ("no", "steps", 500):
        args.eval_strategy, args.save_strategy = IntervalStrategy.EPOCH, SaveStrategy.EPOCH
        args.load_best_model_at_end, args.save_total_limit = True, args.save_total_limit or 2
        if args.metric_for_best_model is None:
            args.metric_for_best_model, args.greater_is_better = measure, True
    return args


def _limits(args: Any) -> list[str]:
    limits = {
        "label_names is ignored: the labels are the aspects'.": args.label_names not in (None, ["labels"]),
        "train_sampling_strategy='batch_rebalance' is taken as 'group_by_length'.": (
            args.train_sampling_strategy == "batch_rebalance"
        ),
        "average_tokens_across_devices=False applies only to a compute_loss_func.": (
            args.world_size > 1 and not args.average_tokens_across_devices
        ),
        "This hub_strategy pushes only the model: the state for resuming is a pickle.": (
            args.push_to_hub and "checkpoint" in args.hub_strategy
        ),
        "accelerator_config's dispatch_batches would cut a batch's passes apart from their texts.": (
            args.accelerator_config.dispatch_batches
        ),
        "fsdp, deepspeed and parallelism_config are untried with these models.": (
            args.fsdp or args.deepspeed or args.parallelism_config
        ),
    }
    return [limit for limit, applies in limits.items() if applies]
