"""Checkpoints that a run can continue from, whenever it was killed."""

from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from transformers import Trainer
from transformers.trainer_utils import TrainOutput, sort_checkpoints

from ..core import AbsaError


class ResumingTrainer(Trainer):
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
        return super().train(resume_from_checkpoint, *args, **kwargs)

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
