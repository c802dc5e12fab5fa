"""What a trainer saves and pushes: the model, its processor and a card, and no pickle."""

import logging
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from huggingface_hub import HfApi
from transformers.trainer import PushInProgress
from transformers.trainer_utils import HubStrategy

from ..cards import CardFacts, write_model_card
from ..data import describe
from ..models.architectures import find_architecture
from ..models.base.progress import without_weight_bars
from .resuming import ResumingTrainer

logger = logging.getLogger(__name__)

_CARD_ARGUMENTS = ("learning_rate", "num_train_epochs", "warmup_steps", "weight_decay", "seed")


class PublishingTrainer(ResumingTrainer):
    model: Any
    processing_class: Any
    data_source: Any
    push_in_progress: Any
    card_scores: dict[str, dict[str, float]]
    """What the card reports, by split. Training fills in `validation`."""

    def _hand_card_to_model(self) -> None:
        """So that `model.push_to_hub` tells of this run, and not of the checkpoint that it began from."""
        with TemporaryDirectory() as scratch:
            self._write_card(scratch)

    @without_weight_bars()
    def _save(self, output_dir: str | None = None, state_dict: Any = None) -> None:
        folder = output_dir or self.args.output_dir
        self.model.save_pretrained(folder, state_dict=state_dict, is_main_process=self.args.should_save)
        if self.args.should_save:
            self.processing_class.save_pretrained(folder)

    def save_model(self, output_dir: str | None = None, _internal_call: bool = False) -> None:
        super().save_model(output_dir, _internal_call)
        if (
            self.args.should_save
            and not _internal_call
            and not (self.args.push_to_hub and output_dir is None)
        ):
            self._write_card(output_dir or self.args.output_dir)

    def create_model_card(  # type: ignore[override]
        self, language: Any = None, license: Any = None, tags: Any = None, **unused: Any
    ) -> None:
        if self.is_world_process_zero():
            tags = [tags] if isinstance(tags, str) else list(tags or ())
            self._write_card(self.args.output_dir, language=language, license=license, tags=tags)

    def _write_card(self, folder: Any, **facts: Any) -> None:
        config, processor = self.model.config, self.processing_class
        settings = {name: getattr(config, name) for name in [*config.option_names(), "score_temperature"]}
        settings |= processor.to_dict()["settings"]
        if self.state.global_step:
            settings |= {name: getattr(self.args, name) for name in _CARD_ARGUMENTS}
            step = self.args.train_batch_size * self.args.gradient_accumulation_steps * self.args.world_size
            settings |= {"texts_per_step": step, "steps": self.state.global_step}
            settings["mixed_precision"] = self.accelerator.mixed_precision
        if (source := self.train_dataset if self.data_source is None else self.data_source) is not None:
            about = describe(source)
            facts |= {"data_name": about.name, "data_credit": about.credit, "data_terms": about.terms}
        card = CardFacts(
            name=self.hub_model_id or Path(folder).resolve().name,
            architecture=find_architecture(config).name,
            labels=config.labels,
            base_model=config.base_model,
            extracts=config.extracts,
            parser=processor.settings.parser if processor.needs_parser else None,
            settings=settings,
            scores=self.card_scores,
            **facts,
        )
        self.model.companions.card = write_model_card(folder, card).read_text("utf-8")

    def _push_from_checkpoint(self, checkpoint_folder: str) -> None:
        """Push the model so far. The optimizer's state is a pickle, so it stays on this machine."""
        is_busy = self.push_in_progress is not None and not self.push_in_progress.is_done()
        if not self.is_world_process_zero() or self.args.hub_strategy == HubStrategy.END:
            return
        if is_busy and not self.args.hub_always_push:
            return
        if self.args.hub_strategy != HubStrategy.EVERY_SAVE:
            logger.warning("The state for resuming is not pushed, only the model.")
        self._finish_current_push()
        self._save()
        self._write_card(self.args.output_dir)
        job = HfApi(token=self.args.hub_token).upload_folder(
            repo_id=str(self.hub_model_id),
            folder_path=str(self.args.output_dir),
            commit_message=f"Training in progress, step {self.state.global_step}",
            ignore_patterns=["_*", "checkpoint-*"],
            revision=self.args.hub_revision,
            run_as_future=True,
        )
        self.push_in_progress = PushInProgress([job])  # type: ignore[arg-type]
