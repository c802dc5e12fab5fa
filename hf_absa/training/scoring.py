"""Scores from what the Trainer gathered."""

from collections.abc import Callable
from copy import copy
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from transformers import EvalPrediction, TrainerCallback
from transformers.trainer_pt_utils import EvalLoopContainer

from ..data.rows import example_from_row
from ..inference.pipeline import TASK, AspectSentimentPipeline
from ..metrics import classification_scores, expected_calibration_error, fit_temperature
from ..metrics.tuples import MEASURES, count_tuples, scores_from_counts
from .publishing import write_card
from .sampling import Rows
from .tasks import predict_tuples, richest_task


class Scores:
    """The default `compute_metrics`. Its loss is the aspects' cross-entropy, which no batch size changes."""

    def __init__(self, labels: Callable[[], list[str]]) -> None:
        self._labels, self._batches = labels, list[tuple[Any, Any]]()

    def __call__(self, prediction: EvalPrediction, compute_result: bool = True) -> dict[str, float]:
        self._batches.append((prediction.predictions, prediction.label_ids))
        if not compute_result:
            return {}
        (logits, targets), self._batches = map(_joined, zip(*self._batches, strict=True)), []
        if not (targets >= 0).any():
            return {}  # Topics may stand alone, with no aspect.
        scores = classification_scores(logits.argmax(-1).tolist(), targets.tolist(), labels=self._labels())
        loss = torch.nn.functional.cross_entropy(logits[targets >= 0], targets[targets >= 0]).item()
        return {"aspect_loss": loss} | {
            name: scores[name] for name in ("accuracy", "macro_f1", "all_correct")
        }


class Calibration(TrainerCallback):
    """Fits the temperature of the pipeline's scores on the validation data, and gives the model its card."""

    def __init__(self, trainer: Any) -> None:
        self._trainer = trainer

    def on_train_begin(self, args: Any, state: Any, control: Any, **parts: Any) -> None:
        self._trainer.model.config.score_temperature = 1.0

    def on_train_end(self, args: Any, state: Any, control: Any, **parts: Any) -> None:
        trainer, config, data = self._trainer, self._trainer.model.config, self._trainer.eval_dataset
        if data is not None and not args.prediction_loss_only and not state.is_hyper_param_search:
            plain = copy(trainer)  # A user's own hooks may not leave the logits whole.
            plain.compute_metrics = plain.preprocess_logits_for_metrics = None
            output = plain.predict(next(iter(data.values())) if isinstance(data, dict) else data)
            scores = Scores(lambda: config.labels)(output)
            logits, targets = _joined([output.predictions]), _joined([output.label_ids])
            logits, targets = logits[targets >= 0], targets[targets >= 0]
            if len(targets):
                config.score_temperature = fit_temperature(logits.numpy(), targets.numpy())
                confidence, chosen = (logits / config.score_temperature).softmax(-1).max(-1)
                scores["calibration_error"] = expected_calibration_error(
                    confidence.numpy(), (chosen == targets).numpy()
                )
            measured = {name.removeprefix("test_"): value for name, value in output.metrics.items()}
            own = {
                name: value for name, value in measured.items() if name.partition("_")[0] in MEASURES.values()
            }
            trainer.card_scores["validation"] = own | scores
        with TemporaryDirectory() as scratch:
            write_card(trainer, scratch)


def task_scores(trainer: Any, rows: Rows) -> dict[str, float]:
    """The F1 of what the pipeline gives from the texts alone. Each device takes a share of them."""
    model, args = trainer.model, trainer.args
    if not model.config.has_head("spans"):
        return {}
    examples = [example_from_row(rows[at], model.config.labels) for at in range(len(rows))]
    if not (task := richest_task(model.config, {kind for example in examples for kind in example.complete})):
        return {}
    predictor = AspectSentimentPipeline(
        model, processor=trainer.processing_class, task=TASK, device=model.device
    )
    own = examples[args.process_index :: args.world_size]
    counts = torch.tensor(
        count_tuples(list(predict_tuples(predictor, own, task)), own, task), device=args.device
    )
    right, claimed, wanted = trainer.accelerator.reduce(counts, "sum").tolist()
    return scores_from_counts((right, claimed, wanted), task)


def _joined(parts: Any) -> torch.Tensor:
    """One tensor `[texts, aspects, ...]`, whether the Trainer joined its batches or not."""
    joined = EvalLoopContainer()
    for part in parts:
        for batch in part if isinstance(part, list) else [part]:
            joined.add(torch.as_tensor(batch))
    return torch.from_numpy(np.asarray(joined.get_arrays()))
