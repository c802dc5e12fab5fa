"""Carry out a recipe."""

import json
from contextlib import ExitStack
from pathlib import Path

import torch
from datasets import DatasetDict
from transformers import EarlyStoppingCallback, TrainingArguments, set_seed

from ..core import AbsaError
from ..data.graphs import attach_graphs
from ..data.rows import label_names
from ..data.splits import content_hash
from ..inference.loading import load_config, model_fingerprint
from ..io.receipts import hash_of
from ..metrics.tuples import MEASURES
from ..models.base import AbsaModel, AbsaProcessor
from .arguments import RunFacts, make_arguments, with_defaults
from .choosing import main_measure
from .fitting import fit_to_data
from .folders import ADAPTER_FOLDER, claimed_folder, refuse_replacing, take_over
from .recipe import Recipe, RunOptions, Settings, check_names, names, select
from .resuming import whole_checkpoints
from .run_data import hashes_of_sheets, load_data
from .run_model import choose_architecture, load_model, with_lora
from .tasks import with_task_settings
from .teachers import CARD_LIMIT, check_teachers, with_soft_labels
from .trainer import NOT_PART_OF_A_RUN
from .yoro_trainer import YoroTrainer

_LORA_LEARNING_RATE = 5e-4
_NEEDED_FIRST = ["output_dir", "use_cpu", "ddp_backend", "ddp_timeout", "seed"]
"""The arguments that start the processes, before the model and the data settle the rest."""
_CHOOSES_ITSELF = {"metric_for_best_model", "load_best_model_at_end"}


def run_recipe(recipe: Recipe, data: DatasetDict | None = None) -> YoroTrainer:
    """Train, and save the model to `output_dir`. `data` stands in for the recipe's dataset."""
    run = RunOptions(**select(recipe, names(RunOptions)))
    if (run.dataset is None and data is None) or "output_dir" not in recipe:
        raise AbsaError("Training needs --dataset and --output_dir.")
    architecture = choose_architecture(run)
    check_names(recipe, architecture)
    early = make_arguments(select(_given_arguments(recipe), _NEEDED_FIRST))
    folder = Path(str(early.output_dir))
    with ExitStack() as claims:
        if early.process_index == 0:
            claims.enter_context(claimed_folder(folder))
        # The other ranks wait, and then find the parses in the cache.
        with early.main_process_first(desc="parsing"):
            if data is None:
                data = load_data(run, recipe, early.seed)
            check_teachers(run.teachers or (), label_names(data["train"]))
            made_from = _made_from(recipe, run, data)
            resumes = _resumes_in(folder, recipe)
            if not run.overwrite:
                for own in _model_folders(folder, run):
                    refuse_replacing(own, made_from, resumes=resumes)
            config = load_config(run.model) if run.model else None
            recipe = with_task_settings(recipe, architecture, config, data["train"])
            run = RunOptions(**select(recipe, names(RunOptions)))
            set_seed(early.seed)
            model, processor = load_model(run, recipe, architecture, data["train"])
            model.config.taught_texts = sorted({*model.config.taught_texts, *_taught_texts(run, recipe)})
            data = _with_graphs(data, processor, run.num_proc)
        if run.teachers:
            data["train"] = with_soft_labels(data["train"], run.teachers, early.device)
        trainer = _make_trainer(model, processor, data, recipe, early.world_size)
        trainer.made_from = made_from
        trainer.train(_resume_choice(recipe))
        if resumes and trainer.args.should_save:
            for own in _model_folders(folder, run):
                take_over(own, made_from)
        _save(trainer, run)
    return trainer


def _given_arguments(recipe: Recipe) -> Settings:
    return {"use_cpu": not torch.accelerator.is_available()} | select(recipe, names(TrainingArguments))


def _resume_choice(recipe: Recipe) -> bool | str:
    """True for the last checkpoint, False for none, or a checkpoint's folder."""
    choice = str(recipe.get("resume_from_checkpoint") or "false")
    return {"true": True, "false": False}.get(choice.lower(), choice)


def _made_from(recipe: Recipe, run: RunOptions, data: DatasetDict) -> str:
    """The same for two runs of one command on the same data, which give the same model."""
    settings = {name: value for name, value in recipe.items() if name not in NOT_PART_OF_A_RUN}
    if run.model:
        settings["model"] = model_fingerprint(run.model)
    if run.teachers:
        settings["teachers"] = [model_fingerprint(teacher) for teacher in run.teachers]
    contents = [content_hash(data[split]) for split in ("train", "validation") if split in data]
    return hash_of(json.dumps(settings, sort_keys=True, default=str), contents)


def _taught_texts(run: RunOptions, recipe: Recipe) -> set[str]:
    """A model is not measured on the checked reviews that it learns, or that its teachers did."""
    of_teachers = (load_config(teacher).taught_texts for teacher in run.teachers or ())
    return hashes_of_sheets(run, recipe).union(*of_teachers)


def _resumes_in(folder: Path, recipe: Recipe) -> bool:
    choice = _resume_choice(recipe)
    if isinstance(choice, str):
        return Path(choice).expanduser().resolve().parent == folder.resolve()
    return choice and bool(whole_checkpoints(folder))


def _model_folders(folder: Path, run: RunOptions) -> list[Path]:
    if run.lora_rank:
        return [folder, folder / ADAPTER_FOLDER]
    return [folder]


def _with_graphs(data: DatasetDict, processor: AbsaProcessor, num_proc: int | None) -> DatasetDict:
    splits = [split for split in ("train", "validation") if split in data]
    return DatasetDict({split: attach_graphs(data[split], processor, num_proc=num_proc) for split in splits})


def _make_trainer(
    model: AbsaModel, processor: AbsaProcessor, data: DatasetDict, recipe: Recipe, devices: int
) -> YoroTrainer:
    run, given = RunOptions(**select(recipe, names(RunOptions))), _given_arguments(recipe)
    train, validation = data["train"], data.get("validation")
    if run.patience and validation is None:
        raise AbsaError("--patience needs validation texts, and --refit trains on them.")
    if run.lora_rank:
        fit_to_data(model, processor, train)
        model = with_lora(model, run.lora_rank)
        given = {"learning_rate": _LORA_LEARNING_RATE} | given | {"hub_strategy": "end"}
    facts = RunFacts(
        train_texts=len(train),
        validation_texts=len(validation or ()),
        devices=devices,
        measure=main_measure(model, validation),
        stops_early=bool(run.patience),
        has_new_tuple_heads=run.model is None and recipe.get("task") in MEASURES,
    )
    trainer = YoroTrainer(
        model,
        make_arguments(with_defaults(given, model.config, facts)),
        processing_class=processor,
        train_dataset=train,
        eval_dataset=validation,
        head_learning_rate=run.head_learning_rate,
        layer_decay=run.layer_decay,
        weight_averaging=run.weight_averaging,
        adversarial_radius=run.adversarial_radius,
        adversarial_turns=run.adversarial_turns,
        adam_l2=run.adam_l2,
        like_lengths=given.get("train_sampling_strategy") != "random",
        data_source=None if run.more_datasets else run.dataset,
        languages=run.languages,
        overwrite=run.overwrite,
    )
    trainer.prefers_final_weights = not run.patience and not given.keys() & _CHOOSES_ITSELF
    if run.teachers:
        trainer.card_notes.limits = [CARD_LIMIT]
    if run.patience:
        trainer.add_callback(EarlyStoppingCallback(run.patience))
    return trainer


def _save(trainer: YoroTrainer, run: RunOptions) -> None:
    if run.lora_rank:
        # The other commands load a plain checkpoint, so the adapter stands beside the merged weights.
        trainer.write_model(Path(str(trainer.args.output_dir), ADAPTER_FOLDER))
        trainer.model = trainer.model.merge_and_unload()
    trainer.save_model()
    trainer.accelerator.wait_for_everyone()
