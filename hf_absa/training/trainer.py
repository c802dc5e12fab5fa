"""The trainer for every architecture."""

from collections import defaultdict
from collections.abc import Sequence, Sized
from copy import copy
from functools import partial
from typing import Any, cast
from uuid import uuid4

import torch
from datasets import Dataset
from torch import nn
from torch.utils.data import DataLoader, IterableDataset, SequentialSampler
from transformers import TrainerCallback, TrainingArguments
from transformers.trainer_utils import EvalLoopOutput, TrainOutput

from ..core import AbsaError
from ..data.graphs import attach_graphs
from ..io.destination import full_disk
from ..io.receipts import hash_of
from ..models.base import AbsaModel, AbsaProcessor
from ..models.losses import Term, cross_entropy
from .adversarial import Adversary
from .arguments import adapt_arguments, has_no_plan
from .averaging import Averaging
from .card import CardNotes
from .choosing import earlier_is_better, main_measure
from .collator import AbsaCollator
from .cpu_speedups import CpuSpeedups
from .describing import Describing
from .fitting import fit_to_data
from .folders import refuse_foreign_files
from .gpu_speedups import without_cudnn_attention
from .held_names import HeldNames
from .optimization import parameter_groups
from .resuming import FreshStart, checkpoint_to_resume
from .sampling import GlobalBatchSampler, Rows
from .saving_trainer import SavingTrainer
from .scoring import Scores, task_scores

Batch = dict[str, Any]
Count = torch.Tensor | int | None

NOT_PART_OF_A_RUN = {
    "output_dir", "overwrite", "resume_from_checkpoint", "num_proc", "disable_tqdm", "report_to", "run_name",
    "logging_dir", "local_rank", "push_to_hub", "hub_model_id", "hub_private_repo", "hub_token",
}  # fmt: skip
"""Settings that leave the model as it would be without them."""


class AbsaTrainer(SavingTrainer):
    """A `Trainer` that needs no collator and no metrics, and takes its labels from the data.

    Given an `eval_dataset` and no strategy for evaluating or saving, it evaluates each epoch. It ends with
    the final weights, unless an earlier checkpoint is better by more than chance. It then fits the
    temperature of the pipeline's scores.

    Args:
        head_learning_rate: for the layers after the encoder. By default 5e-4, or the encoder's if higher.
        layer_decay: each encoder layer learns at this share of the rate of the one above it.
        weight_averaging: evaluate and keep a moving average over about this share of the steps so far.
        adversarial_radius: also train on each batch with its embeddings pushed this far the worst way.
        adversarial_turns: train on pushed and on plain batches in turn, not on both at each step.
        adam_l2: use Adam with this L2 term on every weight, in place of AdamW and its `weight_decay`.
        like_lengths: under the default sampling strategy, `random`, texts of like length share a batch.
        data_source: what `load_absa` was given, for the model card.
        languages: the model's. By default those that it had, and those of the training texts.
        overwrite: saving replaces whatever is in the way. By default it refuses foreign files, and sets
            another run's model aside.
    """

    def __init__(
        self,
        model: AbsaModel | None = None,
        args: TrainingArguments | None = None,
        data_collator: Any = None,
        train_dataset: Any = None,
        eval_dataset: Any = None,
        processing_class: AbsaProcessor | None = None,
        *,
        head_learning_rate: float | None = None,
        layer_decay: float = 1.0,
        weight_averaging: float = 0.0,
        adversarial_radius: float = 0.0,
        adversarial_turns: bool = False,
        adam_l2: float = 0.0,
        like_lengths: bool = True,
        data_source: object = None,
        languages: Sequence[str] | None = None,
        overwrite: bool = False,
        **kwargs: Any,
    ) -> None:
        if not isinstance(processing_class, AbsaProcessor):
            raise AbsaError(
                f"Pass the model's processor: {type(self).__name__}(..., processing_class=processor)."
            )
        given = args or TrainingArguments("tmp_trainer")
        measure = main_measure(model, eval_dataset)
        args = adapt_arguments(given, has_validation=eval_dataset is not None, measure=measure)
        data_collator = data_collator or AbsaCollator(processing_class)
        kwargs["compute_metrics"] = kwargs.get("compute_metrics") or Scores(lambda: self.model.config.labels)
        super().__init__(model, args, data_collator, train_dataset, eval_dataset, processing_class, **kwargs)
        self.head_learning_rate = head_learning_rate
        self.layer_decay = layer_decay
        self.weight_averaging = weight_averaging
        self.adversarial_radius = adversarial_radius
        self.adversarial_turns = adversarial_turns
        self.adam_l2 = adam_l2
        self.like_lengths = like_lengths
        self.data_source = data_source
        self.languages = languages
        self.overwrite = overwrite
        self.prefers_final_weights = (
            isinstance(eval_dataset, Sized) and has_no_plan(given) and given.metric_for_best_model is None
        )
        """False where the user has said how to choose the checkpoint."""
        self.card_notes = CardNotes()
        self.card_scores = {}
        self.validation_texts = 0
        self._term_sums: dict[str, torch.Tensor] = defaultdict(partial(torch.zeros, 2, device=args.device))
        self._averaging = None
        self._take_on(self.model)
        self.made_from = self._hash_of_run()

    def call_model_init(self, trial: Any = None) -> AbsaModel:
        model = cast(AbsaModel, super().call_model_init(trial))
        if hasattr(self, "card_scores"):  # The first call comes before this trainer is set up.
            self._take_on(model)
        return model

    def _take_on(self, model: AbsaModel) -> None:
        if isinstance(self.data_collator, AbsaCollator):
            self.data_collator = copy(self.data_collator)
            self.data_collator.processor = self.data_collator.processor.for_model(model.config)
            if getattr(model.config, "open_topics", False):
                self.data_collator.names = HeldNames(model.encoder, self.data_collator.processor)
        elif self.processing_class.for_model(model.config) is not self.processing_class:
            raise AbsaError(
                "This processor makes no targets for the model's heads, so they would learn nothing. Give "
                "your collator and the trainer processor.for_model(model.config)."
            )
        self.processing_class = model.companions.processor = self.processing_class.for_model(model.config)
        fit_to_data(model, self.processing_class, self.train_dataset)

    def _hash_of_run(self) -> str:
        """Of the settings, the data and the encoder's first weights. New heads start at random."""
        if not isinstance(self.train_dataset, Dataset):
            return uuid4().hex
        arguments = {
            name: value for name, value in self.args.to_dict().items() if name not in NOT_PART_OF_A_RUN
        }
        return hash_of(
            arguments,
            [
                self.head_learning_rate,
                self.layer_decay,
                self.weight_averaging,
                self.adversarial_radius,
                self.adversarial_turns,
                self.adam_l2,
            ],
            self.model.config.to_json_string(),
            self.processing_class.graph_settings(),
            self.train_dataset._fingerprint,
            [weight.sum().item() for weight in self.model.encoder.state_dict().values()],
        )

    def train(
        self, resume_from_checkpoint: str | bool | None = None, *args: Any, **kwargs: Any
    ) -> TrainOutput:
        """`True` resumes from the last checkpoint that was written whole, if there is one."""
        if not self.overwrite:
            refuse_foreign_files(self._folder)
        checkpoint = checkpoint_to_resume(resume_from_checkpoint, self._folder, self.model)
        self._term_sums.clear()
        speedups = CpuSpeedups()
        # These come last, so that they see what the other callbacks have decided.
        callbacks: list[TrainerCallback] = [FreshStart(), speedups]
        if self.weight_averaging:
            self._averaging = Averaging(self.weight_averaging, checkpoint)
            callbacks.append(self._averaging)
        callbacks.append(Describing(self))
        for callback in callbacks:
            self.add_callback(callback)
        try:
            with full_disk(self._folder), without_cudnn_attention():
                return super().train(checkpoint, *args, **kwargs)
        finally:
            speedups.restore()
            self._averaging = None
            for callback in callbacks:
                self.remove_callback(callback)

    def _load_best_model(self) -> None:
        """No callback runs between the last evaluation and this, in which to prefer the final weights."""
        measure = str(self.args.metric_for_best_model)
        if self.prefers_final_weights and not earlier_is_better(self.state, measure, len(self.eval_dataset)):
            self.state.best_model_checkpoint = None
            return
        super()._load_best_model()

    def training_step(
        self, model: nn.Module, inputs: Batch, num_items_in_batch: Count = None
    ) -> torch.Tensor:
        step = partial(super().training_step, model, inputs, num_items_in_batch)
        if not self.adversarial_radius:
            return step()
        adversary = Adversary(self.model, inputs["attention_mask"], self.adversarial_radius)
        if not self.adversarial_turns:
            return adversary.plain_and_pushed(step)
        if self.state.global_step % 2:
            return step()
        return adversary.pushed_only(step, partial(self._scaled_loss, inputs))

    def _scaled_loss(self, inputs: Batch) -> torch.Tensor:
        """Of the bare model, since the wrapper for several devices would wait for the weights' gradients."""
        self.model.train()
        with self.compute_loss_context_manager():
            loss = self.compute_loss(self.model, self._prepare_inputs(inputs))
        scaler = self.accelerator.scaler
        return scaler.scale(loss) if scaler else loss

    def compute_loss(
        self, model: nn.Module, inputs: Batch, return_outputs: bool = False, num_items_in_batch: Count = None
    ) -> Any:
        """Each term is the mean over every device's batch, so more devices change nothing but the speed."""
        outputs = model(**inputs)
        loss, terms = outputs["loss"], outputs["terms"]
        if self.compute_loss_func is not None:
            loss = self.compute_loss_func(outputs, inputs["labels"], num_items_in_batch=num_items_in_batch)
            if self.args.average_tokens_across_devices:
                loss = loss * self.accelerator.num_processes
        elif model.training:
            if smoothing := self.args.label_smoothing_factor:
                wanted = inputs["labels"], inputs.get("chances")
                terms["aspect"] = cross_entropy(outputs["logits"], *wanted, smoothing=smoothing)
            loss = self._global_loss(terms)
        return (loss, outputs) if return_outputs else loss

    def _global_loss(self, terms: dict[str, Term]) -> torch.Tensor:
        local = torch.stack(
            [torch.stack([term.total.detach(), term.number.float()]) for term in terms.values()]
        )
        everywhere = self.accelerator.reduce(local, "sum")  # [terms, 2]
        for name, sums in zip(terms, everywhere, strict=True):
            self._term_sums[name] += sums
        # The devices' gradients are averaged afterwards, hence the factor.
        shares = self.accelerator.num_processes / everywhere[:, 1].clamp(min=1)
        return (torch.stack([term.weight * term.total for term in terms.values()]) * shares).sum()

    def log(self, logs: dict[str, float], start_time: float | None = None) -> None:
        if "loss" in logs:
            for name, (total, number) in self._term_sums.items():
                logs[f"{name}_loss"] = (total / number.clamp(min=1)).item()
            self._term_sums.clear()
        super().log(logs, start_time)

    def evaluation_loop(self, dataloader: DataLoader, *args: Any, **kwargs: Any) -> EvalLoopOutput:
        output = super().evaluation_loop(dataloader, *args, **kwargs)
        prefix, metrics = kwargs.get("metric_key_prefix", "eval"), output.metrics
        if metrics is None:
            return output
        if isinstance(dataloader.dataset, Rows):
            for name, value in task_scores(self, dataloader.dataset).items():
                metrics[f"{prefix}_{name}"] = value
        if f"{prefix}_aspect_loss" in metrics and self.compute_loss_func is None:
            metrics[f"{prefix}_loss"] = metrics.pop(f"{prefix}_aspect_loss")
        return output

    def create_optimizer(self, model: nn.Module | None = None) -> torch.optim.Optimizer:
        given = self.optimizer_cls_and_kwargs
        if self.optimizer is None:
            kind, options = given or self.get_optimizer_cls_and_kwargs(self.args, self.model)
            if self.adam_l2:
                kind = torch.optim.Adam
            self.optimizer_cls_and_kwargs = (kind, {"params": parameter_groups(self)} | options)
        optimizer = super().create_optimizer(model)
        self.optimizer_cls_and_kwargs = given  # The next model of a search needs groups of its own.
        return optimizer

    def _get_dataloader(
        self,
        dataset: Any,
        description: str,
        batch_size: int,
        sampler_fn: Any = None,
        *args: Any,
        **kwargs: Any,
    ) -> DataLoader:
        """No public hook chooses a sampler, and the stock ones repeat rows and reorder `predict`."""
        if isinstance(dataset, Dataset):
            with self.args.main_process_first(desc="parsing"):
                dataset = attach_graphs(dataset, self.processing_class)
        if not isinstance(dataset, IterableDataset):
            dataset = Rows(dataset, self.model.config.labels)
        training = partial(GlobalBatchSampler.for_trainer, self, batch_size)
        sampler: Any = training if kwargs.get("is_training") else SequentialSampler
        loader = super()._get_dataloader(dataset, description, batch_size, sampler, *args, **kwargs)
        # Left to the global generator, a loader would shift the dropout of a resumed run.
        getattr(loader, "base_dataloader", loader).generator = torch.Generator()
        return loader

    def _run_epoch(self, *args: Any, **kwargs: Any) -> None:
        """The stock Trainer takes one more step when it resumes a run that ended in mid-epoch."""
        if self.state.global_step < self.state.max_steps:
            super()._run_epoch(*args, **kwargs)

    def _save_rng_state(self, output_dir: str) -> None:
        """The first rank marks the checkpoint whole next, and no callback runs in which it could wait."""
        super()._save_rng_state(output_dir)
        self.accelerator.wait_for_everyone()
