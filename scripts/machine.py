"""What a measurement was made on."""

import platform
import re
from importlib import metadata
from pathlib import Path

import torch

_FEATURES = ("avx2", "avx512f", "avx512_vnni", "avx_vnni", "avx512_bf16", "amx_bf16")


def describe_machine() -> str:
    info = Path("/proc/cpuinfo")
    text = info.read_text("utf-8") if info.exists() else ""
    name = re.search(r"model name\s*: (.*)", text)
    features = ", ".join(feature for feature in _FEATURES if feature in text.split())
    threads = torch.get_num_threads()
    cpu = f"{name.group(1) if name else platform.processor()} ({features}), {threads} thread{'s' * (threads > 1)}"
    return f"{torch.cuda.get_device_name()}; {cpu}" if torch.cuda.is_available() else cpu


def library_versions() -> dict[str, str]:
    names = ("hf_absa", "torch", "transformers", "accelerate", "datasets", "spacy")
    return {"python": platform.python_version()} | {name: metadata.version(name) for name in names}
