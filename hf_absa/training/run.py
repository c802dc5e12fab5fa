"""Carry out a recipe."""

import logging
import random
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from datasets import Dataset, DatasetDict
from transformers import EarlyStoppingCallback, TrainingArguments, set_seed

from ..core import AbsaError
from ..data import ReadOptions, hold_out, load_absa
from ..data.graphs import attach_graphs, attached_settings
from ..data.rows import example_from_row, label_names, to_dataset
from ..inference.loading import load_config, readable_errors, resolve_model
from ..models.architectures import Architecture, find_architecture
from ..models.base import AbsaModel, AbsaProcessor
from .arguments import make_arguments, with_defaults
from .augmentation import join_clauses, split_clauses
from .recipe import RunOptions, check_names, names, select
from .yoro_trainer import YoroTrainer

logger = logging.getLogger(__name__)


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
    Path(given["output_dir"]).mkdir(parents=True, exist_ok=True)

    early = make_arguments(select(given, ["output_dir", "use_cpu", "ddp_backend", "ddp_timeout", "seed"]))
    # The other ranks wait, and then find the parses in the cache.
    with early.main_process_first(desc="parsing"):
        data = _load_data(run, recipe, early.seed) if data is None else data
        set_seed(early.seed)
        model, processor = _load_model(run, recipe, architecture, attached_settings(data["train"]))
        train, validation = (
            attach_graphs(data[s], processor, num_proc=run.num_proc) for s in ("train", "validation")
        )
    if run.freeze_embeddings:
        model.get_input_embeddings().requires_grad_(False)

    trainer = YoroTrainer(
        model,
        make_arguments(with_defaults(given, model.config, len(train), len(validation), early.world_size)),
        processing_class=processor,
        train_dataset=train,
        eval_dataset=validation,
        head_learning_rate=run.head_learning_rate,
        layer_decay=run.layer_decay,
        weight_averaging=run.weight_averaging,
        adversarial_radius=run.adversarial_radius,
        adam_l2=run.adam_l2,
        data_source=run.dataset,
        callbacks=[EarlyStoppingCallback(run.patience)] if run.patience else None,
    )
    trainer.train(resume_from_checkpoint=_checkpoint_to_resume(trainer.args))
    trainer.save_model()
    trainer.accelerator.wait_for_everyone()
    return trainer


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
        logger.warning("Held out %d of the texts to choose the checkpoint on.", len(data["validation"]))
    if len(label_names(data["train"])) < 2:
        raise AbsaError(
            f"Training needs two labels or more, and {run.dataset} has {label_names(data['train'])}."
        )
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
            folder = resolve_model(run.model)
            processor = architecture.processor.from_pretrained(folder, **select(recipe, wanted))
            return architecture.model.from_pretrained(folder, dtype=torch.float32, **overrides), processor
        # A prepared dataset's settings are the defaults, so that its graphs are used as they are.
        settings = select(
            prepared, wanted if prepared.get("processor") == architecture.processor.__name__ else []
        )
        if prepared.get("parser", "none") != "none":
            settings["parser"] = prepared["parser"]
        processor = architecture.processor.from_encoder(str(run.encoder), **settings | select(recipe, wanted))
        return architecture.model.from_encoder(str(run.encoder), **overrides), processor


def _checkpoint_to_resume(args: TrainingArguments) -> str | bool:
    choice = str(args.resume_from_checkpoint or "false")
    return {"true": True, "false": False}.get(choice.lower(), choice)
