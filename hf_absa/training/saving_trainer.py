"""How a trainer saves and pushes: the model, its processor and a card, and no pickle."""

from collections.abc import Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from huggingface_hub import CommitInfo
from transformers import Trainer
from transformers.trainer import TRAINING_ARGS_NAME, PushInProgress
from transformers.utils import PROCESSOR_NAME

from ..io.destination import writing
from ..io.hub import refuse_public
from ..io.receipts import add_to_receipt, replacing, share_weights
from ..models.base.progress import without_weight_bars
from .averaging import Averaging
from .card import CardNotes, write_card
from .folders import KIND, MODEL_FILES, make_room
from .pushing import upload


class SavingTrainer(Trainer):
    """The half of `AbsaTrainer` that writes files. That class sets these attributes."""

    model: Any  # An AbsaModel, or PEFT's wrapper of one
    processing_class: Any
    train_dataset: Any
    eval_dataset: Any
    data_source: object
    languages: Sequence[str] | None
    overwrite: bool
    made_from: str
    """A model that was saved under the same hash is this run's own, and may be replaced."""
    card_notes: CardNotes
    card_scores: dict[str, dict[str, float]]
    """What the card reports, by split. Training fills in `validation`."""
    validation_texts: int
    """How many texts those scores come from."""
    _averaging: Averaging | None

    @property
    def _folder(self) -> Path:
        return Path(str(self.args.output_dir))

    def save_model(self, output_dir: str | None = None, _internal_call: bool = False) -> None:
        """The model, its processor and a card, and no pickle."""
        if _internal_call and output_dir:
            self._write_checkpoint(Path(output_dir))
            return
        self.write_model(Path(output_dir or self._folder).expanduser())
        if self.args.push_to_hub and not _internal_call:
            self.push_to_hub(commit_message="Model save")

    def write_model(self, folder: Path) -> None:
        """`save_model` without the push. What was in the folder stays until the new files are whole."""
        if not self.args.should_save:
            self._write_weights(folder)  # It writes nothing, but may have to hand over its shards.
            return
        if not self.overwrite:
            make_room(folder, self.made_from)
        with replacing(folder, KIND, made_from=self.made_from, stale=MODEL_FILES) as scratch:
            self._write_weights(scratch)
            write_card(self, scratch, name=self.hub_model_id or folder.resolve().name)

    def _write_checkpoint(self, folder: Path) -> None:
        with writing(folder):
            self._write_weights(folder)
            if self.args.should_save:
                if self._averaging:
                    self._averaging.save(folder)
                share_weights(folder, like=folder / PROCESSOR_NAME)

    def _write_weights(self, folder: Path) -> None:
        with without_weight_bars():
            super().save_model(str(folder), _internal_call=True)
        if self.args.should_save:
            (folder / TRAINING_ARGS_NAME).unlink(missing_ok=True)

    def create_model_card(  # type: ignore[override]
        self,
        language: str | Sequence[str] | None = None,
        license: str | None = None,
        tags: str | Sequence[str] | None = None,
        **unused: object,
    ) -> None:
        """Write the card in `output_dir`. Later cards say the same."""
        self._note(language, license, tags)
        if not self.is_world_process_zero():
            return
        if not self.overwrite:
            make_room(self._folder, self.made_from)
        with writing(self._folder):
            write_card(self, self._folder, name=self.hub_model_id or self._folder.resolve().name)
            add_to_receipt(self._folder, "README.md", KIND, self.made_from)

    def _note(
        self, language: str | Sequence[str] | None, license: str | None, tags: str | Sequence[str] | None
    ) -> None:
        if language:
            self.languages = self.model.config.languages = _as_list(language)
        self.card_notes.license = license or self.card_notes.license
        all_tags = [*self.card_notes.tags, *_as_list(tags), *_as_list(self.model.model_tags)]
        self.card_notes.tags = list(dict.fromkeys(all_tags))

    def init_hf_repo(self, token: str | None = None, private: bool | None = None) -> None:
        if private is None:
            private = self.args.hub_private_repo
        if private and self.is_world_process_zero():
            name = self.args.hub_model_id or self._folder.absolute().name
            refuse_public(name, token=token or self.args.hub_token)
        super().init_hf_repo(token, private)

    def push_to_hub(  # type: ignore[override]
        self,
        commit_message: str = "End of training",
        blocking: bool = True,
        token: str | None = None,
        revision: str | None = None,
        private: bool | None = None,
        **card: Any,
    ) -> CommitInfo | Future[CommitInfo] | None:
        """Save the model, and upload its files. The stock push uploads all that lies in `output_dir`."""
        self.callback_handler.on_push_begin(self.args, self.state, self.control)
        if self.hub_model_id is None or private:
            self.init_hf_repo(token, private)
        self._finish_current_push()
        self._note(card.get("language"), card.get("license"), card.get("tags"))
        self.write_model(self._folder)
        if not self.is_world_process_zero():
            return None
        job = upload(self, commit_message, token=token, revision=revision)
        return job.result() if blocking else job

    def _push_from_checkpoint(self, checkpoint_folder: str) -> None:
        """Push the model so far. The stock push uploads the optimizer's state, which is a pickle."""
        if not self.is_world_process_zero() or self.args.hub_strategy == "end":
            return
        if self.push_in_progress is not None:
            if not self.push_in_progress.is_done() and not self.args.hub_always_push:
                return
            self.push_in_progress.wait_until_done()
        self.write_model(self._folder)
        job = upload(self, f"Training in progress, step {self.state.global_step}")
        self.push_in_progress = PushInProgress([job])  # type: ignore[arg-type, assignment]


def _as_list(names: str | Sequence[str] | None) -> list[str]:
    return [names] if isinstance(names, str) else list(names or ())
