"""Exports of version 0.1, which hold an ONNX graph for each part that has weights."""

import inspect
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from ...core import AbsaError
from .encoder import open_session


def replace_parts(model: nn.Module, folder: Path, parts: dict[str, list[dict[str, Any]]]) -> None:
    for name, part in list(_weighted_parts(model)):
        if name not in parts:
            raise AbsaError(f"The export in {folder} lacks the part {name}.")
        model.set_submodule(name, _Part(part, folder, parts[name], in_tuple=name == "encoder"))


def _weighted_parts(model: nn.Module) -> Iterator[tuple[str, nn.Module]]:
    for name, child in model.named_children():
        if isinstance(child, nn.ModuleList | nn.ModuleDict):
            yield from ((f"{name}.{key}", layer) for key, layer in child.named_children())
        elif next(child.parameters(), None) is not None:
            yield name, child


class _Part(nn.Module):
    """Stands in for a layer, with one session for each set of arguments that the layer is called with."""

    def __init__(self, part: nn.Module, folder: Path, graphs: list[Any], *, in_tuple: bool) -> None:
        super().__init__()
        self._names, self._in_tuple = list(inspect.signature(part.forward).parameters), in_tuple
        self._sessions = {
            frozenset(graph["inputs"]): open_session(folder / graph["file"], threads=torch.get_num_threads())
            for graph in graphs
        }
        # transformers reads a model's device off its first parameter.
        self.placeholder = nn.Parameter(torch.empty(0), requires_grad=False)

    def forward(self, *args: Tensor, **kwargs: Tensor) -> Tensor | tuple[Tensor]:
        inputs = dict(zip(self._names, args, strict=False)) | kwargs
        session = self._sessions[frozenset(inputs)]
        arrays = {item.name: inputs[item.name].contiguous().numpy() for item in session.get_inputs()}
        result = torch.from_numpy(session.run(None, arrays)[0])
        return (result,) if self._in_tuple else result
