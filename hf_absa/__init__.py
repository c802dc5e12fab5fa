"""Aspect-based sentiment analysis for Hugging Face transformers.

Importing the package registers its models with the Auto classes, and the `aspect-sentiment` pipeline.
"""

import sys
from importlib import import_module
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .analysis import analyze
    from .core import AbsaError
    from .data import load_absa, push_prepared, save_prepared
    from .drawing import explain
    from .export import load_exported
    from .inference import AspectSentimentPipeline
    from .metrics import AbsaMetric
    from .models.pair import PairConfig, PairForAspectSentiment, PairProcessor
    from .models.pcb_gcn import PcbGcnConfig, PcbGcnForAspectSentiment, PcbGcnProcessor
    from .models.yoro import YoroConfig, YoroForAspectSentiment, YoroProcessor
    from .starter_model import starter
    from .training import AbsaCollator, AbsaTrainer, YoroTrainer

__version__ = "0.1.0"

__all__ = [
    "AbsaCollator",
    "AbsaError",
    "AbsaMetric",
    "AbsaTrainer",
    "AspectSentimentPipeline",
    "PairConfig",
    "PairForAspectSentiment",
    "PairProcessor",
    "PcbGcnConfig",
    "PcbGcnForAspectSentiment",
    "PcbGcnProcessor",
    "YoroConfig",
    "YoroForAspectSentiment",
    "YoroProcessor",
    "YoroTrainer",
    "analyze",
    "explain",
    "load_absa",
    "load_exported",
    "push_prepared",
    "save_prepared",
    "starter",
]

_HOMES = {
    "analysis": ["analyze"],
    "core": ["AbsaError"],
    "data": ["load_absa", "push_prepared", "save_prepared"],
    "drawing": ["explain"],
    "export": ["load_exported"],
    "inference": ["AspectSentimentPipeline"],
    "metrics": ["AbsaMetric"],
    "starter_model": ["starter"],
    "training": ["AbsaCollator", "AbsaTrainer", "YoroTrainer"],
}


def __getattr__(name: str) -> Any:
    """Import each part when it is first used, since predicting needs few of them."""
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f".{module}", __name__), name)
    if not name.startswith("_") and name[:1].isupper():
        for row in import_module(".architectures", __name__).ARCHITECTURES:
            for public in (row.config, row.model, row.processor):
                if public.__name__ == name:
                    return public
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


def _is_our_command() -> bool:
    """The command line imports what it needs later, so that `--help` does not wait for torch."""
    program = getattr(sys, "argv", None) or [""]
    if program[0] == "-m":
        return sys.orig_argv[-len(program)] in {__name__, f"-m{__name__}"}
    return PurePath(program[0]).stem == "hf-absa"


if not _is_our_command():
    import_module(".inference", __name__)
