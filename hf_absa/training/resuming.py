"""Checkpoints that a run can continue from, whenever it was killed."""

import logging
from itertools import count
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from transformers import Trainer
from transformers.trainer_utils import TrainOutput, sort_checkpoints

from ..core import AbsaError
from ..inference.loading import load_config

logger = logging.getLogger(__name__)


class ResumingTrainer(Trainer):
    model: Any

    def train(self, resume_from_checkpoint: Any = None, *args: Any, **kwargs: Any) -> TrainOutput:
        """`True` takes the last checkpoint that was written whole, and starts afresh if there is none."""
        if resume_from_checkpoint is True:
            folders = sort_checkpoints(str(self.args.output_dir))
            resume_from_checkpoint = next(filter(_is_whole, reversed(folders)), None)
        elif resume_from_checkpoint and not _is_whole(resume_from_checkpoint):
            raise AbsaError(
                f"{resume_from_checkpoint} is not a checkpoint to resume from: "
                "its trainer_state.json is missing or truncated."
            )
        if resume_from_checkpoint:
            self._check_labels(resume_from_checkpoint)
        else:
            self._set_earlier_checkpoints_aside()
        return super().train(resume_from_checkpoint, *args, **kwargs)

    def _check_labels(self, checkpoint: str) -> None:
        theirs, ours = list(load_config(checkpoint).labels), list(self.model.config.labels)
        if theirs != ours:
            raise AbsaError(
                f"Cannot resume from {checkpoint}: it is from a run with the labels {', '.join(theirs)}, "
                f"and this one has {', '.join(ours)}."
            )

    def _set_earlier_checkpoints_aside(self) -> None:
        """Or this run would overwrite some, and could later be resumed from another."""
        folder = Path(str(self.args.output_dir))
        if self.args.should_save and any(map(_is_whole, earlier := sort_checkpoints(str(folder)))):
            # A leading underscore keeps a folder from being pushed.
            aside = next(path for n in count(1) if not (path := folder / f"_earlier-run-{n}").exists())
            aside.mkdir()
            for checkpoint in map(Path, earlier):
                checkpoint.rename(aside / checkpoint.name)
            logger.warning("Starting afresh. An earlier run's checkpoints are now in %s.", aside)

    def _run_epoch(self, *args: Any, **kwargs: Any) -> None:
        """The stock Trainer takes one more step when it resumes a run that ended in mid-epoch."""
        if self.state.global_step < self.state.max_steps:
            super()._run_epoch(*args, **kwargs)

    def _save_rng_state(self, output_dir: str) -> None:
        super()._save_rng_state(output_dir)
        # Otherwise the first rank could mark the checkpoint whole before the others have written.
        self.accelerator.wait_for_everyone()

    def _load_from_checkpoint(self, resume_from_checkpoint: str, model: Any = None) -> None:
        try:
            super()._load_from_checkpoint(resume_from_checkpoint, model)
        except (SafetensorError, RuntimeError, ValueError) as error:
            cause = " ".join(str(error).split())[:300]
            raise AbsaError(f"Cannot resume from {resume_from_checkpoint}: {cause}") from error

    def _issue_warnings_after_load(self, load_result: Any) -> None:
        """The stock Trainer warns of a missing weight, and goes on with a random one."""
        tied = getattr(self.model, "all_tied_weights_keys", {})
        if missing := [name for name in load_result.missing_keys if name not in tied]:
            raise AbsaError(f"The checkpoint lacks {len(missing)} of the weights, such as {missing[0]}.")
        super()._issue_warnings_after_load(load_result)


def _is_whole(folder: str | Path) -> bool:
    """The Trainer writes its state last."""
    state = Path(folder, "trainer_state.json")
    return state.is_file() and state.read_bytes().rstrip().endswith(b"\n}")
