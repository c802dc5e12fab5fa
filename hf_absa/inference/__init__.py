"""Predicting, through `pipeline("aspect-sentiment")`."""

from transformers import AutoModel
from transformers.pipelines import PIPELINE_REGISTRY

from ..models import architectures
from .pipeline import TASK, AspectSentimentPipeline
from .starter_model import starter


class _StarterByDefault(dict[str, tuple[str, str]]):
    """The task's default model and revision. The starter is built only when someone asks for it."""

    def __getitem__(self, key: str) -> tuple[str, str]:
        return starter(), "main"


PIPELINE_REGISTRY.register_pipeline(
    TASK,
    AspectSentimentPipeline,
    AutoModel,
    default=_StarterByDefault(model=("starter", "main")),
    type="text",
)
