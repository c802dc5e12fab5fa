"""Carry out a recipe."""

import logging
import random
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

import torch
from datasets import Dataset, DatasetDict
from transformers import EarlyStoppingCallback, TrainingArguments, set_seed

from ..core import AbsaError, import_extra
from ..data import ReadOptions, hold_out, load_absa
from ..data.graphs import attach_graphs, attached_settings
from ..data.mixing import mix
from ..data.rows import example_from_row, label_names, marked_in, to_dataset
from ..inference.export import is_exported
from ..inference.loading import load_config, readable_errors, resolve_model
from ..io.cache import cache_key
from ..io.destination import exclusive, writing
from ..io.downloads import cache_folder
from ..models.architectures import Architecture, find_architecture
from ..models.base import AbsaModel, AbsaProcessor
from .arguments import LEAST_TEXTS_TO_CHOOSE_ON, make_arguments, with_defaults
from .augmentation import join_clauses, split_clauses
from .optimization import freeze_layers
from .recipe import RunOptions, check_names, names, select
from .tasks import check_data, task_settings
from .trainer import fit_to_data, main_measure
from .yoro_trainer import YoroTrainer

logger = logging.getLogger(__name__)

_TRAINER_OPTIONS = ["head_learning_rate", "layer_decay", "weight_averaging", "adversarial_radius", "adam_l2"]
_LORA_LEARNING_RATE = 5e-4


def run_recipe(recipe: Mapping[str, Any], data: DatasetDict | None = None) -> YoroTrainer:
    """Train, keep the best checkpoint on validation data, and save it to `output_dir`."""
    run = RunOptions(**select(recipe, names(RunOptions)))
    if (run.dataset is None and data is None) or "output_dir" not in recipe:
        raise AbsaError("Training needs --dataset and --output_dir.")
    if (run.encoder is None) == (run.model is None):
        raise AbsaError(
            "Give either --encoder, to start from a pretrained encoder, or --model, to fine-tune."
        )
    architecture = find_architecture(load_config(run.model) if run.model else run.architecture or "yoro")
    if run.architecture and find_architecture(run.architecture) != architecture:
        raise AbsaError(f"{run.model} is a {architecture.name} model, not {run.architecture}.")
    check_names(recipe, architecture)
    given: dict[str, Any] = {"use_cpu": not torch.accelerator.is_available()} | select(
        recipe, names(TrainingArguments)
    )
    early = make_arguments(select(given, ["output_dir", "use_cpu", "ddp_backend", "ddp_timeout", "seed"]))
    folder = Path(given["output_dir"])
    with claimed_folder(folder) if early.process_index == 0 else nullcontext():
        # The other ranks wait, and then find the parses in the cache.
        with early.main_process_first(desc="parsing"):
            data = _load_data(run, recipe, early.seed) if data is None else data
            recipe = _for_task(recipe, run, architecture, data["train"])
            set_seed(early.seed)
            model, processor = _load_model(run, recipe, architecture, attached_settings(data["train"]))
            splits = [
                attach_graphs(data[s], processor, num_proc=run.num_proc) for s in ("train", "validation")
            ]
        if run.freeze_embeddings:
            model.get_input_embeddings().requires_grad_(False)
        if run.frozen_layers:
            freeze_layers(model.encoder, run.frozen_layers)
        if run.encoder_dropout is not None:
            set_dropout(model.encoder, run.encoder_dropout)
        if run.lora_rank:
            fit_to_data(model, processor, splits[0])
            model = _with_lora(model, run.lora_rank)
            given = {"learning_rate": _LORA_LEARNING_RATE} | given | {"hub_strategy": "end"}

        trainer = YoroTrainer(
            model,
            make_arguments(
                with_defaults(
                    given,
                    model.config,
                    len(splits[0]),
                    len(splits[1]),
                    early.world_size,
                    main_measure(model, splits[1]),
                    is_patient=bool(run.patience),
                )
            ),
            processing_class=processor,
            train_dataset=splits[0],
            eval_dataset=splits[1],
            **select(vars(run), _TRAINER_OPTIONS),
            like_lengths=given.get("train_sampling_strategy") != "random",
            data_source=None if run.more_datasets else run.dataset,
            callbacks=[EarlyStoppingCallback(run.patience)] if run.patience else None,
        )
        choice = str(trainer.args.resume_from_checkpoint or "false")
        trainer.train({"true": True, "false": False}.get(choice.lower(), choice))
        if run.lora_rank:
            # The other commands load a plain checkpoint, so the adapter stands beside the merged weights.
            trainer.save_model(str(folder / "adapter"), _internal_call=True)
            trainer.model = trainer.model.merge_and_unload()
        trainer.save_model()
        trainer.accelerator.wait_for_everyone()
    return trainer


def set_dropout(network: torch.nn.Module, rate: float) -> None:
    for module in network.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = rate


def claimed_folder(folder: Path) -> AbstractContextManager[None]:
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    # In the folder itself, the lock of a run that was killed would stay among the model's files.
    return exclusive(cache_folder() / "locks" / cache_key(folder.resolve()), folder)


def _for_task(
    recipe: Mapping[str, Any], run: RunOptions, architecture: Architecture, train: Dataset
) -> Mapping[str, Any]:
    """A checkpoint keeps its own heads and settings, and gains the heads that the task needs."""
    task, marked = recipe.get("task") or "polarity", marked_in(train)[0]
    if task != "polarity" and architecture.name != "yoro":
        raise AbsaError(
            f"The task {task} needs --architecture yoro, and {architecture.name} only classifies."
        )
    config = load_config(run.model) if run.model else None
    if "task" in recipe or not (
        {"opinions", "topics"} & {*recipe.get("heads", getattr(config, "heads", ()))}
    ):
        check_data(task, marked, run.dataset)
    settings = task_settings(task, marked, train["text"])
    if config is not None and settings:
        settings = {"heads": list(dict.fromkeys([*config.heads, *settings["heads"]]))}
    return settings | dict(recipe)


def _with_lora(model: AbsaModel, rank: int) -> Any:
    if rank < 1:
        raise AbsaError(f"Expected a lora_rank of at least 1, received {rank}.")
    peft = import_extra("peft", extra="peft")
    return peft.get_peft_model(model, peft.LoraConfig(r=rank, lora_alpha=2 * rank))


def _load_data(run: RunOptions, recipe: Mapping[str, Any], seed: int) -> DatasetDict:
    options = select(recipe, names(ReadOptions))
    if run.validation_dataset:
        data = load_absa({"train": run.dataset, "validation": run.validation_dataset}, **options)
    else:
        data = load_absa(run.dataset, **options)
    if "train" not in data:
        raise AbsaError(f"{run.dataset} has no train split, only {', '.join(map(str, data))}.")
    if "validation" not in data:
        data = hold_out(data["train"])
        held = len(data["validation"])
        purpose = (
            "choose the checkpoint on"
            if held >= LEAST_TEXTS_TO_CHOOSE_ON
            else "score it: too few to choose on"
        )
        logger.warning("Held out %d of the texts to %s.", held, purpose)
    if len(label_names(data["train"])) < 2:
        raise AbsaError(
            f"Training needs two labels or more, and {run.dataset} has {label_names(data['train'])}."
        )
    if run.more_datasets:
        data = mix(data, [load_absa(source, **options) for source in run.more_datasets])
    if run.join_clauses and "source_topics" in data["train"].features:
        raise AbsaError("join_clauses keeps only aspects, and this data marks opinions or topics too.")
    if run.join_clauses:
        data["train"] = _with_joined_clauses(data["train"], run.join_clauses, seed)
    return data


def _with_joined_clauses(train: Dataset, share: float, seed: int) -> Dataset:
    labels = label_names(train)
    examples = [example_from_row(row, labels) for row in train]
    clauses = [clause for example in examples for clause in split_clauses(example)]
    wanted = round(share * len(train))
    joined = join_clauses(clauses, wanted, random.Random(seed))
    if len(joined) < wanted:
        logger.warning(
            "join_clauses made %d of %d texts: too few short clauses have different labels.",
            len(joined),
            wanted,
        )
    return to_dataset([*examples, *joined], labels)


def _load_model(
    run: RunOptions, recipe: Mapping[str, Any], architecture: Architecture, prepared: Mapping[str, Any]
) -> tuple[AbsaModel, AbsaProcessor]:
    overrides = select(recipe, architecture.config.option_names())
    wanted = names(architecture.processor.settings_class)
    with readable_errors(run.model or run.encoder):
        if run.model:
            if is_exported(folder := resolve_model(run.model)):
                raise AbsaError(f"{run.model} is an export. Fine-tune the checkpoint that it came from.")
            processor = architecture.processor.from_pretrained(folder, **select(recipe, wanted))
            added = [name for name in overrides.get("heads", ()) if not load_config(folder).has_head(name)]
            if not added:
                return architecture.model.from_pretrained(folder, dtype=torch.float32, **overrides), processor
            old = architecture.model.from_pretrained(folder, dtype=torch.float32)
            model = architecture.model(architecture.config.from_pretrained(folder, **overrides), old.encoder)
            model.load_state_dict(old.state_dict(), strict=False)
            return model, processor
        # A prepared dataset's settings are the defaults, so that its graphs are used as they are.
        settings = select(
            prepared, wanted if prepared.get("processor") == architecture.processor.__name__ else []
        )
        if prepared.get("parser", "none") != "none":
            settings["parser"] = prepared["parser"]
        processor = architecture.processor.from_encoder(str(run.encoder), **settings | select(recipe, wanted))
        return architecture.model.from_encoder(str(run.encoder), **overrides), processor
