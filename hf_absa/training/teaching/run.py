"""Two short rounds of training. Between them, the reviews that the first left out measure it."""

import logging
import math
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any

import torch
from transformers import PrinterCallback, ProgressCallback, TrainingArguments, set_seed

from ...core import AbsaError
from ...data.sheet import Sheet, SheetReview, read_sheets
from ...inference.loading import load_config, load_predictor
from ...io.files import File
from ..arguments import make_arguments
from ..recipe import names, select
from ..run import claimed_folder
from ..yoro_trainer import YoroTrainer
from .asking import ask
from .lessons import LessonCollator, Row, lesson_rows, rehearsal_rows, with_descriptions
from .outcome import Outcome, compare, corrections_taken

logger = logging.getLogger(__name__)

_READING = ["encoding", "separator", "format"]
_TRAINER = {"head_learning_rate": 3e-4, "layer_decay": 0.9, "weight_averaging": 0.0, "adversarial_radius": 0.0}
_ARGUMENTS = {"learning_rate": 1.5e-4, "per_device_train_batch_size": 8, "warmup_steps": 0.1}
_OWN = {"rehearsal": 0.5, "frozen_layers": 0, "first": 3, "second": 5, "dropout": 0.0, "again": 1}


def teach(
    sheet: File | Sequence[File], output_dir: File, *, model: File = "starter", **settings: Any
) -> Outcome:
    own = _OWN | select(settings, list(_OWN))
    opened = read_sheets(sheet, **select(settings, _READING))
    for note in opened.notes:
        logger.warning("%s", note)
    given = _ARGUMENTS | {"use_cpu": not torch.accelerator.is_available()}
    given |= select(settings, names(TrainingArguments)) | {"output_dir": str(output_dir)}
    given |= {"num_train_epochs": 1, "save_strategy": "no", "logging_strategy": "no"}
    predictor = load_predictor(model)
    network, question = predictor.model, opened.question
    held = [r for r in opened.checked if r.is_random][: len(opened.checked) // 2]
    before = ask(predictor, question, held)
    lessons = {
        r: [with_descriptions(row, question.topics) for row in lesson_rows(predictor, opened, r)] for r in opened.checked
    }
    wrong = {r: not all(corrections_taken(r, r.answers)) for r in opened.checked}
    def rows(reviews): return [row for r in reviews for row in lessons[r] * (own["again"] if wrong[r] else 1)]
    rounds = [rows(r for r in opened.checked if r not in held) * own["first"], rows(opened.checked) * own["second"]]
    kept = list(rehearsal_rows(predictor, round(own["rehearsal"] * max(map(len, rounds)))))
    network.encoder.embeddings.requires_grad_(False)
    network.encoder.encoder.layer[: own["frozen_layers"]].requires_grad_(False)
    for module in network.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = own["dropout"]
    network.config.weight_penalty = 0
    for k in ("topics_weight", "contrastive_weight", "extraction_weight"):
        setattr(network.config, k, settings.get(k, getattr(network.config, k)))
    scores, names_held, topics = {}, None, network.config.topics
    for number, own_rows in enumerate(rounds):
        if not own_rows: continue
        extra = round(own["rehearsal"] * len(own_rows))
        trainer = YoroTrainer(
            network, make_arguments(given), LessonCollator(predictor.processor), own_rows + (kept * 99)[:extra],
            processing_class=predictor.processor, **_TRAINER | select(settings, list(_TRAINER)),
        )
        trainer.remove_callback(PrinterCallback)
        names_held = trainer.data_collator.names = names_held or trainer.data_collator.names
        trainer.train()
        if not number:
            scores = compare(held, before, ask(predictor, question, held))
    network.config.topics = topics
    found = ask(predictor, question, opened.checked)
    taken = [t for r, f in zip(opened.checked, found, strict=True) for t in corrections_taken(r, f)]
    globals()["LAST"] = predictor
    return Outcome(reviews=len(opened.checked), held_out=len(held), scores=scores, corrections=len(taken), corrections_taken=sum(taken))
