"""A checkpoint as its difference from its base encoder, in 8 bits, and its heads in 16."""

import hashlib
import json
import shutil
from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor
from transformers import AutoModel, AutoTokenizer

from ...core import AbsaError
from ...models.base.checkpoint_format import write_stub
from ...models.base.progress import without_weight_bars

_WEIGHTS = "additions.safetensors"
_COPIED = ("config.json", "processor_config.json", "README.md")
_SCALE = ".scale"


def pack(checkpoint: Path, packed: Path, base_model: str) -> None:
    base = _base_weights(base_model)
    additions = {}
    for name, weight in load_file(checkpoint / "model.safetensors").items():
        if name not in base:
            additions[name] = weight.half()
        elif (change := weight - base[name]).any():
            scale = change.abs().amax(-1, keepdim=True) / 127  # One for each row.
            additions[name] = (change / scale.clamp(min=1e-12)).round().to(torch.int8)
            additions[name + _SCALE] = scale
    packed.mkdir(parents=True, exist_ok=True)
    save_file(additions, packed / _WEIGHTS, {"base": json.dumps([base_model, _checksum(base)])})
    for name in _COPIED:
        shutil.copyfile(checkpoint / name, packed / name)


def unpack(packed: Path, checkpoint: Path, revision: str = "main") -> None:
    with safe_open(packed / _WEIGHTS, "pt") as file:
        base_model, checksum = json.loads(file.metadata()["base"])
    try:
        weights = _base_weights(base_model, revision)
        tokenizer = AutoTokenizer.from_pretrained(base_model, revision=revision)
    except OSError as error:
        raise AbsaError(
            f"The starter needs {base_model} from the Hugging Face Hub the first time, and could not get "
            "it. Go online once, or copy the folder that hf_absa.starter() gives on another machine."
        ) from error
    if _checksum(weights) != checksum:
        raise AbsaError(f"The weights of {base_model} are not those that the starter was trained on.")
    additions = load_file(packed / _WEIGHTS)
    for name, addition in additions.items():
        if name in weights:
            weights[name] = weights[name] + addition * additions[name + _SCALE]
        elif not name.endswith(_SCALE):
            weights[name] = addition.float()
    write_stub(checkpoint)
    tokenizer.save_pretrained(checkpoint)
    save_file(weights, checkpoint / "model.safetensors", {"format": "pt"})
    for name in _COPIED:
        shutil.copyfile(packed / name, checkpoint / name)


@without_weight_bars()
def _base_weights(base_model: str, revision: str = "main") -> dict[str, Tensor]:
    weights = AutoModel.from_pretrained(base_model, revision=revision, dtype=torch.float32).state_dict()
    return {f"encoder.{name}": weight for name, weight in weights.items() if not name.startswith("pooler.")}


def _checksum(weights: Mapping[str, Tensor]) -> str:
    digest = hashlib.sha256()
    for name in sorted(weights):
        digest.update(weights[name].contiguous().numpy().data)
    return digest.hexdigest()
