"""The runs of test_resume.py. As a module, it trains once to the end and is then killed in a second run."""

import os
import signal
import sys
from pathlib import Path

from hf_absa import AbsaTrainer
from hf_absa.cli import main
from tests.training.launching import train_command

STEPS_PER_EPOCH, SAVE_STEPS, FATAL_STEP = 6, 4, 10


def command(encoders, folder, *, ranks, **flags):
    """The last checkpoint before the kill is in the middle of the second epoch."""
    plan = {"num_train_epochs": 3, "save_steps": SAVE_STEPS, "load_best_model_at_end": False}
    flags |= {"dropout": 0.3, "learning_rate": 5e-3, "per_device_train_batch_size": 8 // ranks}
    return train_command(encoders, "yoro", folder, resume_from_checkpoint="true", **plan | flags)


def step_or_die(trainer, *args, step=AbsaTrainer.training_step):
    loss = step(trainer, *args)
    if trainer.state.global_step == FATAL_STEP:
        os.kill(os.getpid(), signal.SIGKILL)
    return loss


if __name__ == "__main__":
    encoders, folder = map(Path, sys.argv[1:])
    ranks = int(os.environ.get("WORLD_SIZE", 1))
    assert main(command(encoders, folder / "unbroken", ranks=ranks)) == 0
    AbsaTrainer.training_step = step_or_die
    main(command(encoders, folder / "killed", ranks=ranks))
