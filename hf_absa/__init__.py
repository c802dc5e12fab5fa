"""Aspect-based sentiment analysis for Hugging Face transformers.

Importing the package registers its models with the Auto classes, and the `aspect-sentiment` pipeline.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from wrapt import register_post_import_hook

if TYPE_CHECKING:
    from .analysis import analyze
    from .core import AbsaError
    from .data import load_absa, push_prepared, save_prepared
    from .inference import AspectSentimentPipeline
    from .inference.drawing import explain
    from .inference.export import load_exported
    from .inference.starter_model import starter
    from .metrics import AbsaMetric
    from .models.pair import PairConfig, PairForAspectSentiment, PairProcessor
    from .models.pcb_gcn import PcbGcnConfig, PcbGcnForAspectSentiment, PcbGcnProcessor
    from .models.yoro import YoroConfig, YoroForAspectSentiment, YoroProcessor
    from .training import AbsaCollator, AbsaTrainer, YoroTrainer

__version__ = "0.1.0"

_PUBLIC = {
    "analysis": ["analyze"],
    "core": ["AbsaError"],
    "data": ["load_absa", "push_prepared", "save_prepared"],
    "inference": ["AspectSentimentPipeline"],
    "inference.drawing": ["explain"],
    "inference.export": ["load_exported"],
    "inference.starter_model": ["starter"],
    "metrics": ["AbsaMetric"],
    "models.pair": ["PairConfig", "PairForAspectSentiment", "PairProcessor"],
    "models.pcb_gcn": ["PcbGcnConfig", "PcbGcnForAspectSentiment", "PcbGcnProcessor"],
    "models.yoro": ["YoroConfig", "YoroForAspectSentiment", "YoroProcessor"],
    "training": ["AbsaCollator", "AbsaTrainer", "YoroTrainer"],
}
__all__ = sorted(name for names in _PUBLIC.values() for name in names)


def __getattr__(name: str) -> Any:
    """Import each part when it is first used, since predicting needs few of them."""
    for module, names in _PUBLIC.items():
        if name in names:
            return getattr(import_module(f".{module}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


# Registering takes seconds, so it waits until there is a transformers to register with.
register_post_import_hook(lambda _: import_module(".inference", __name__), "transformers")
