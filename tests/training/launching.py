"""Start real processes."""

import os
import subprocess
import sys
from pathlib import Path

from tests import tiny

ROOT = Path(__file__).parents[2]
CONFIGS = ROOT / "hub_configs" / "accelerate"


def python(*arguments):
    loopback = "lo0" if sys.platform == "darwin" else "lo"
    settings = {"OMP_NUM_THREADS": "1", "GLOO_SOCKET_IFNAME": loopback, "CUDA_VISIBLE_DEVICES": ""}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(
        command, env=os.environ | settings, cwd=ROOT, capture_output=True, text=True, timeout=600
    )


def launch(module, *arguments):
    """`accelerate launch` with two processes, on a free port."""
    launcher = ["-m", "accelerate.commands.launch", "--config_file", CONFIGS / "cpus.yaml"]
    return python(*launcher, "-m", module, *arguments)


def train_command(encoders, name, folder, **flags):
    """The words after `hf-absa` that train a variant on the example sentences."""
    variant = tiny.VARIANTS[name]
    flags = {
        "architecture": variant.architecture,
        "encoder": encoders / variant.encoder,
        "dataset": tiny.TRAIN_FILE,
        "output_dir": folder,
        "use_cpu": True,
        **dict(variant.overrides),
        **flags,
    }
    return ["train", *(f"--{flag}={value}" for flag, value in flags.items())]
