"""One part of a model as an ONNX graph."""

import inspect
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from ...models.base import AbsaModel
from .runtime import weighted_parts

Call = dict[str, Tensor]
Calls = dict[tuple[str, tuple[str, ...]], list[Call]]
"""By the part's name and the names of its arguments."""


@contextmanager
def recording(model: AbsaModel) -> Iterator[Calls]:
    calls: Calls = {}

    def record(name: str, part: nn.Module, args: Any, kwargs: Any) -> None:
        call = dict(zip(inspect.signature(part.forward).parameters, args, strict=False)) | kwargs
        calls.setdefault((name, tuple(call)), []).append(call)

    with ExitStack() as hooks:
        for name, part in weighted_parts(model):
            hooks.enter_context(part.register_forward_pre_hook(partial(record, name), with_kwargs=True))
        yield calls


def trace(part: nn.Module, calls: list[Call], file: Path) -> None:
    """An axis is dynamic if its size differs between the calls, or if a linear layer does not care for it."""
    # The largest batch is padded, so that no shortcut for a full mask gets traced.
    example = max(calls, key=lambda call: sum(value.numel() for value in call.values()))
    is_uniform = all(len({value.shape for value in call.values()}) == 1 for call in calls)
    dynamic = {
        name: {
            axis: "passes" if axis == 0 else f"{'axis' if is_uniform else name}_{axis}"
            for axis in range(value.ndim)
            if len({call[name].shape[axis] for call in calls}) > 1
            or (isinstance(part, nn.Linear) and axis < value.ndim - 1)
        }
        for name, value in example.items()
    }
    with warnings.catch_warnings(), torch.no_grad():
        # The tracer warns of every branch on a shape. The check after exporting tests other shapes.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            _ByName(part, list(example)).eval(),
            tuple(value.clone() for value in example.values()),
            file,
            input_names=list(example),
            output_names=["output"],
            dynamic_axes=dynamic,
            opset_version=17,
            dynamo=False,
        )


class _ByName(nn.Module):
    def __init__(self, part: nn.Module, names: list[str]) -> None:
        super().__init__()
        self.part, self.names = part, names

    def forward(self, *values: Tensor) -> Tensor:
        result = self.part(**dict(zip(self.names, values, strict=True)))
        return result if isinstance(result, Tensor) else result[0]
