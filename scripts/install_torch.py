"""Install torch into the running Python: the CPU build where there is no GPU, which saves several GB."""

import shutil
import subprocess
import sys
from importlib.util import find_spec

TORCH = "torch==2.13.0"
PIP_INSTALL = ("-m", "pip", "install", "--quiet")


def succeeds(*command: str, silent: bool = False) -> bool:
    return subprocess.run(command, capture_output=silent, check=False).returncode == 0


def has_gpu() -> bool:
    return shutil.which("nvidia-smi") is not None and succeeds("nvidia-smi", "--list-gpus", silent=True)


def install_cpu_build() -> bool:
    python = sys.executable
    # pip finds this build only if it is configured with a source that has it. uv knows PyTorch's own index.
    if succeeds(python, *PIP_INSTALL, f"{TORCH}+cpu", silent=True):
        return True
    return succeeds(python, *PIP_INSTALL, "uv>=0.7") and succeeds(
        python, "-m", "uv", "pip", "install", "--python", python, "--torch-backend", "cpu", TORCH
    )


def main() -> None:
    if find_spec("torch"):
        return
    # Only on Linux is the default build a CUDA one.
    if sys.platform == "linux" and not has_gpu():
        if install_cpu_build():
            return
        print("The CPU build of torch is out of reach. Installing the larger default build.", file=sys.stderr)
    if not succeeds(sys.executable, *PIP_INSTALL, TORCH):
        sys.exit(f"Could not install {TORCH}.")


if __name__ == "__main__":
    main()
