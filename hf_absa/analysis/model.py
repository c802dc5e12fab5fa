"""The job's model. Loading is put off until the input has proved readable, since it takes seconds."""

from os import PathLike
from pathlib import Path
from typing import Any

from .options import Options
from .scoring import Predictor


def load(options: Options, default_device: str | None) -> Predictor:
    from ..loading import load_predictor

    device = default_device if options.device is None else options.device
    return load_predictor(options.model, device=device, batch_size=options.batch_size)


def fingerprint(model: Any) -> str:
    from ..loading import model_fingerprint

    return model_fingerprint(model)


def short_name(model: Any) -> str:
    """A report gets passed around, so it names a folder without the path to it."""
    if not isinstance(model, str | PathLike):
        model = getattr(getattr(model, "model", None), "name_or_path", None) or "given as a pipeline"
    return Path(model).resolve().name if Path(model).is_dir() else str(model)
