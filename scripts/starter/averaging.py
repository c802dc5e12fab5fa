"""The mean of a stage's first and last weights, which keeps some of what each is best at."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from torch import Tensor

from hf_absa.inference.starter_model.packing import Additions


def save_mean(start: Additions, trained: Path, packed: Path, encoder: str) -> None:
    """Writes the folder `packed`, with the settings of `trained`."""
    end = Additions.load(trained)
    partial = packed.with_suffix(".partial")
    shutil.copytree(trained, partial, dirs_exist_ok=True)
    Additions(_mean(start.heads, end.heads), _mean(start.changes, end.changes)).save(partial, encoder)
    partial.rename(packed)


def _mean(start: Mapping[str, Tensor], end: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {name: (start[name] + weight) / 2 for name, weight in end.items()}
