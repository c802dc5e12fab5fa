"""The trainer for every architecture."""

import os
from collections import defaultdict
from copy import copy
from typing import Any, cast

import torch
from datasets import Dataset
from torch.utils.data import DataLoader, SequentialSampler
from transformers import EvalPrediction, TrainingArguments
from transformers.trainer_utils import IntervalStrategy, SaveStrategy, TrainOutput

from ..core import AbsaError
from ..data.graphs import attach_graphs
from ..data.rows import label_names
from ..models.base import AbsaModel, AbsaProcessor
from ..models.losses import Term
from .adversarial import AdversarialTrainer
from .collator import AbsaCollator
from .optimization import parameter_groups
from .sampling import GlobalBatchSampler, Rows
from .scoring import calibrate, trainer_scores

_HEAD_LEARNING_RATE = 5e-4


class AbsaTrainer(AdversarialTrainer):
    """A `Trainer` that needs no collator and no metrics, and takes its labels from the data.

    Given an `eval_dataset` and no strategy for evaluating or saving, it evaluates each epoch and ends
    with the most accurate checkpoint. It then fits the temperature of the pipeline's scores.

    Args:
        head_learning_rate: for the layers after the encoder. By default 5e-4, or the encoder's if higher.
        layer_decay: each encoder layer learns at this share of the rate of the one above it.
        weight_averaging: evaluate and keep a moving average over about this share of the steps so far.
        adversarial_radius: also train on each batch with its embeddings pushed this far the worst way.
        adam_l2: use Adam with this L2 term on every weight, in place of AdamW and its `weight_decay`.
        data_source: what `load_absa` was given, for the model card.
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
        adam_l2: float = 0.0,
        data_source: Any = None,
        **kwargs: Any,
    ) -> None:
        if not isinstance(processing_class, AbsaProcessor):
            raise AbsaError(
                f"Pass the model's processor: {type(self).__name__}(..., processing_class=processor)."
            )
        data_collator = data_collator or AbsaCollator(processing_class)
        kwargs["compute_metrics"] = kwargs.get("compute_metrics") or self._scores
        args = _adapt(args or TrainingArguments("tmp_trainer"), has_validation=eval_dataset is not None)
        super().__init__(model, args, data_collator, train_dataset, eval_dataset, processing_class, **kwargs)
        self.head_learning_rate, self.layer_decay = head_learning_rate, layer_decay
        self.weight_averaging, self.data_source = weight_averaging, data_source
        self.adversarial_radius, self.adam_l2 = adversarial_radius, adam_l2
        self.card_scores = {}
        self._term_sums: dict[str, torch.Tensor] = defaultdict(
            lambda: torch.zeros(2, device=self.args.device)
        )
        self._fit_to_data(self.model)

    def call_model_init(self, trial: Any = None) -> Any:
        model = super().call_model_init(trial)
        if hasattr(self, "card_scores"):
            self._fit_to_data(model)
        return model

    def _fit_to_data(self, model: Any) -> None:
        self.processing_class.follow(model.config)
        # The Trainer would do this itself, with a warning about text generation.
        for name in ("pad_token_id", "bos_token_id", "eos_token_id"):
            setattr(model.config, name, getattr(self.processing_class.tokenizer, name))
        model.companions.processor = self.processing_class
        if not isinstance(self.train_dataset, Dataset):
            return
        model.adapt_to(self.train_dataset["text"], self.processing_class.tokenizer)
        labels = label_names(self.train_dataset)
        if labels and sorted(labels) != sorted(model.config.labels):
            model.set_labels(labels)

    def train(self, *args: Any, **kwargs: Any) -> TrainOutput:
        self.model.config.score_temperature = 1.0
        result = super().train(*args, **kwargs)
        validation = self.eval_dataset
        validation = next(iter(validation.values())) if isinstance(validation, dict) else validation
        if validation is not None and not self.args.prediction_loss_only:
            logits, targets, _ = cast(Any, self.predict(validation))
            self.model.config.score_temperature, error = calibrate(logits, targets)
            scores = self._scores(EvalPrediction(logits, targets))
            self.card_scores["validation"] = scores | {"calibration_error": error}
        self._hand_card_to_model()
        return result

    def compute_loss(
        self, model: Any, inputs: Any, return_outputs: bool = False, num_items_in_batch: Any = None
    ) -> Any:
        """Each term is the mean over every device's batch, so more devices change nothing but the speed."""
        outputs = model(**inputs)
        loss = self._global_loss(outputs["terms"]) if model.training else outputs["loss"]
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
            logs |= {f"{name}_loss": (t / n.clamp(min=1)).item() for name, (t, n) in self._term_sums.items()}
            self._term_sums.clear()
        super().log(logs, start_time)

    def evaluation_loop(self, *args: Any, **kwargs: Any) -> Any:
        output = super().evaluation_loop(*args, **kwargs)
        name = f"{kwargs.get('metric_key_prefix', 'eval')}_"
        if output.metrics and f"{name}aspect_loss" in output.metrics:
            output.metrics[f"{name}loss"] = output.metrics.pop(f"{name}aspect_loss")
        return output

    def _scores(self, prediction: EvalPrediction) -> dict[str, float]:
        return trainer_scores(prediction.predictions, prediction.label_ids, self.model.config.labels)  # type: ignore[arg-type]

    def create_optimizer(self, model: Any = None) -> Any:
        if self.optimizer is None:
            rate = self.args.learning_rate
            default = max(rate, _HEAD_LEARNING_RATE) if rate else 0.0
            groups = parameter_groups(
                self.model,
                decayed=set(self.get_decay_parameter_names(self.model)),
                rate=rate,
                head_rate=default if self.head_learning_rate is None else self.head_learning_rate,
                layer_decay=self.layer_decay,
                weight_decay=self.args.weight_decay,
            )
            kind, options = self.optimizer_cls_and_kwargs or self.get_optimizer_cls_and_kwargs(
                self.args, self.model
            )
            if self.adam_l2:
                kind, groups = torch.optim.Adam, [group | {"weight_decay": self.adam_l2} for group in groups]
            self.optimizer_cls_and_kwargs = kind, {"params": groups} | options
            optimizer = super().create_optimizer(model)
            self.optimizer_cls_and_kwargs = kind, options
            return optimizer
        return self.optimizer

    def _get_dataloader(self, dataset: Any, *args: Any, **kwargs: Any) -> DataLoader:
        if isinstance(dataset, Dataset):
            with self.args.main_process_first(desc="parsing"):
                dataset = attach_graphs(dataset, self.processing_class)
        if not isinstance(dataset, torch.utils.data.IterableDataset):
            dataset = Rows(dataset, self.model.config.labels)
        loader = super()._get_dataloader(dataset, *args, **kwargs)
        # Left to the global generator, a loader would shift the dropout of a resumed run.
        getattr(loader, "base_dataloader", loader).generator = torch.Generator()
        return loader

    def _get_train_sampler(self, train_dataset: Any = None) -> GlobalBatchSampler:
        return GlobalBatchSampler(
            train_dataset.lengths(),
            batch_size=self._train_batch_size * self.args.world_size,
            seed=self.args.seed if self.args.data_seed is None else self.args.data_seed,
            epoch=lambda: int(self.state.epoch or 0),
        )

    def _get_eval_sampler(self, eval_dataset: Any) -> SequentialSampler:
        """Never grouped by length, so that `predict` keeps the input's order."""
        return SequentialSampler(eval_dataset)


def _adapt(given: TrainingArguments, *, has_validation: bool) -> TrainingArguments:
    if int(os.environ.get("WORLD_SIZE", 1)) > given.world_size and "LOCAL_RANK" in os.environ:
        raise AbsaError("These processes would each train alone. On CPUs, set use_cpu=True.")
    args = copy(given)
    args.remove_unused_columns, args.label_names = False, ["labels"]
    args.dataloader_pin_memory &= args.device.type == "cuda"
    # DataParallel would cut the passes apart from their texts. Several GPUs need several processes.
    args._n_gpu = min(args.n_gpu, 1)
    has_no_plan = (args.eval_strategy, args.save_strategy, args.save_steps) == ("no", "steps", 500)
    if has_validation and has_no_plan:
        args.eval_strategy, args.save_strategy = IntervalStrategy.EPOCH, SaveStrategy.EPOCH
        args.load_best_model_at_end = True
        args.save_total_limit = args.save_total_limit or 2
        if args.metric_for_best_model is None:
            args.metric_for_best_model, args.greater_is_better = "accuracy", True
    return args
