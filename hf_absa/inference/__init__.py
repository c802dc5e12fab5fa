"""Predicting, through `pipeline("aspect-sentiment")`."""

from transformers import AutoModel
from transformers.pipelines import PIPELINE_REGISTRY

from .. import architectures  # noqa: F401  Registers the Auto classes.
from .pipeline import TASK, AspectSentimentPipeline

__all__ = ["TASK", "AspectSentimentPipeline"]

PIPELINE_REGISTRY.register_pipeline(
    TASK, pipeline_class=AspectSentimentPipeline, pt_model=AutoModel, type="text"
)
