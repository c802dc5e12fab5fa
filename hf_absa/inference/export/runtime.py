"""Serve an exported folder."""

import inspect
import json
from collections.abc import Callable, Iterator
from os import PathLike
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoConfig

from ...core import AbsaError, import_extra
from ...models.architectures import find_architecture
from ...models.base import AbsaModel
from ...models.base.checkpoint_format import check_version
from ..pipeline import TASK, AspectSentimentPipeline

MANIFEST = "onnx_export.json"


def is_exported(folder: str | PathLike[str]) -> bool:
    return bool(folder) and Path(folder, MANIFEST).is_file()


def load_exported(folder: str | PathLike[str], *, batch_size: int | None = None) -> AspectSentimentPipeline:
    """A pipeline for what `hf-absa export` wrote. It runs on the CPU, with torch's number of threads."""
    if not is_exported(folder):
        raise AbsaError(
            f"{folder} has no {MANIFEST}. Make it with: hf-absa export --model DIR --output_dir {folder}"
        )
    try:
        manifest = json.loads(Path(folder, MANIFEST).read_bytes())
    except (ValueError, RecursionError) as error:
        raise AbsaError(f"{Path(folder, MANIFEST)} is truncated or damaged ({error}).") from None
    check_version(manifest.get("format_version"))
    config = AutoConfig.from_pretrained(folder)
    architecture = find_architecture(config)
    with torch.device("meta"):
        model = architecture.model(config)
    for name, part in list(weighted_parts(model)):
        if name not in manifest["parts"]:
            raise AbsaError(f"The export in {folder} lacks the part {name}.")
        sessions = [
            (graph["inputs"], _session(Path(folder, graph["file"]))) for graph in manifest["parts"][name]
        ]
        model.set_submodule(name, OnnxPart(part.forward, sessions, in_tuple=name == "encoder"))
    model.name_or_path = str(folder)
    model.companions.card = f"---\nlanguage: {json.dumps(manifest.get('languages', []))}\n---\n"
    processor = architecture.processor.from_pretrained(folder)
    return ExportedPipeline(model.eval(), processor=processor, task=TASK, device="cpu", batch_size=batch_size)


class ExportedPipeline(AspectSentimentPipeline):
    def save_pretrained(self, save_directory: str | PathLike, **kwargs: Any) -> None:
        raise AbsaError(f"An exported model is its folder, {self.model.name_or_path}. Copy or upload that.")


def weighted_parts(model: AbsaModel) -> Iterator[tuple[str, nn.Module]]:
    for name, child in model.named_children():
        if isinstance(child, nn.ModuleList | nn.ModuleDict):
            yield from ((f"{name}.{key}", layer) for key, layer in child.named_children())
        elif next(child.parameters(), None) is not None:
            yield name, child


class OnnxPart(nn.Module):
    """Stands in for a layer, with one session for each set of arguments that the layer is called with."""

    def __init__(
        self, forward: Callable[..., Any], sessions: list[tuple[list[str], Any]], *, in_tuple: bool
    ) -> None:
        super().__init__()
        self._names = list(inspect.signature(forward).parameters)
        self._sessions = {frozenset(names): (s, [i.name for i in s.get_inputs()]) for names, s in sessions}
        self._in_tuple = in_tuple
        # transformers reads a model's device off its first parameter.
        self.placeholder = nn.Parameter(torch.empty(0), requires_grad=False)

    def forward(self, *args: Tensor, **kwargs: Tensor) -> Tensor | tuple[Tensor]:
        inputs = dict(zip(self._names, args, strict=False)) | kwargs
        session, needed = self._sessions[frozenset(inputs)]
        result = torch.from_numpy(
            session.run(None, {name: inputs[name].contiguous().numpy() for name in needed})[0]
        )
        return (result,) if self._in_tuple else result


def _session(file: Path) -> Any:
    runtime = import_extra("onnxruntime", extra="onnx")
    options = runtime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    # Each part has its own threads, which would otherwise spin while the next part works.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.enable_mem_pattern = False  # It is kept for each shape, and shapes vary without end.
    errors = runtime.capi.onnxruntime_pybind11_state
    try:
        return runtime.InferenceSession(
            file,
            options,
            providers=["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # The export leaves it out, for speed.
        )
    except (errors.InvalidProtobuf, errors.NoSuchFile, errors.Fail, errors.InvalidArgument) as error:
        raise AbsaError(f"{file} is missing, truncated or damaged ({error}).") from None
