"""What each task needs of the data and of the model, and its predictions."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from datasets import Dataset

from ..core import AbsaError, Example
from ..data.rows import marked_in
from ..inference import AspectSentimentPipeline
from ..metrics.tuples import MEASURES, as_aspect
from ..models.architectures import Architecture
from ..models.base import AbsaConfig
from ..text.segmentation import MAX_WINDOW_WORDS, segment_text
from .recipe import Recipe, Settings

_NEEDS = {
    "polarity": ["aspects"],
    "aspects": ["aspects"],
    "triplets": ["opinions"],
    "quads": ["opinions", "topics"],
    "topics": ["topics"],
}
_SUCH_AS = {
    "aspects": "rest14",
    "opinions": "aste-rest14 or acos-rest",
    "topics": "rest16-topics or acos-rest",
}
_BALANCED = {
    "topics_weight": 0.3,
    "extraction_weight": 4.0,
    "head_learning_rate": 1e-3,
    "encoder_dropout": 0.0,
}
"""With equal weights, the topics' gradient starves the heads that find aspects and opinions."""
_CONTEXT_WORDS = 64
_SAMPLED_TEXTS = 1000
_LEAST_SHARE_OF_REVIEWS = 0.2


def check_data(task: str, marked: Collection[str], source: object) -> None:
    for kind in _NEEDS[task]:
        if kind not in marked:
            raise AbsaError(
                f"The task {task} needs data that marks {kind}, such as {_SUCH_AS[kind]}, and {source} "
                "marks none. Choose another with --task."
            )


def with_task_settings(
    recipe: Recipe, architecture: Architecture, checkpoint: AbsaConfig | None, train: Dataset
) -> Settings:
    """The recipe, with what its task needs. A checkpoint keeps its own settings, and only gains heads."""
    task = recipe.get("task") or "polarity"
    if task != "polarity" and architecture.name != "yoro":
        raise AbsaError(
            f"The task {task} needs --architecture yoro, and {architecture.name} only classifies."
        )
    marked, _ = marked_in(train)
    present = list(getattr(checkpoint, "heads", ()))
    if present and "heads" in recipe:
        recipe = {**recipe, "heads": list(dict.fromkeys([*present, *recipe["heads"]]))}
    # With no task named, a model with these heads learns whatever the data marks, aspects or not.
    if "task" in recipe or not {"opinions", "topics"} & set(recipe.get("heads", present)):
        _check_training_data(task, marked, train, recipe.get("dataset"))
    if task == "polarity":
        return dict(recipe)
    heads = _heads(task, marked)
    if checkpoint is not None:
        return {"heads": list(dict.fromkeys([*present, *heads])), **recipe}
    return {"heads": heads, **_new_model_settings(task, train["text"]), **recipe}


def _check_training_data(task: str, marked: Collection[str], train: Dataset, source: object) -> None:
    """Labelling aspects can be learned from some of them. Finding them takes texts with all of theirs."""
    if "aspects" in marked or "aspects" not in _NEEDS[task] or not _names_an_aspect(train):
        check_data(task, marked, source)
    elif task == "aspects":
        raise AbsaError(
            f"The task aspects needs texts with all of their aspects marked, and {source} marks only some. "
            "To learn only their labels, use --task polarity."
        )


def _names_an_aspect(train: Dataset) -> bool:
    return any(aspect["start"] is not None for aspects in train["aspects"] for aspect in aspects)


def _heads(task: str, marked: Collection[str]) -> list[str]:
    heads = ["syntax", "spans"]
    if task == "aspects" or "aspects" in marked:
        heads.append("extraction")
    return heads + [name for name in _NEEDS[task] if name != "aspects"]


def _new_model_settings(task: str, texts: Sequence[str]) -> Settings:
    settings: Settings = {}
    # A model that has met only single sentences misses much of what a longer passage says.
    if _has_reviews(texts):
        settings["context_words"] = _CONTEXT_WORDS
    else:
        settings["whole_text_words"] = 0
    if "opinions" in _NEEDS[task]:
        settings["opinion_weight"] = 0.0
    if task in MEASURES:
        settings |= _BALANCED
    return settings


def _has_reviews(texts: Sequence[str]) -> bool:
    sample = texts[:: len(texts) // _SAMPLED_TEXTS + 1]
    cut = (segment_text(text, (), whole_words=0, window_words=MAX_WINDOW_WORDS) for text in sample)
    return sum(len(sentences) > 1 for sentences in cut) >= _LEAST_SHARE_OF_REVIEWS * len(sample)


def richest_task(config: AbsaConfig, marked: Collection[str]) -> str | None:
    """The most that this model can be scored on with data that marks these, beyond aspects."""
    tasks = ("quads", "triplets", "topics")
    return next((t for t in tasks if all(config.has_head(n) and n in marked for n in _NEEDS[t])), None)


def without_aspects(example: Example) -> dict[str, str | None]:
    """The input from which a pipeline finds them itself."""
    return {"text": example.text, "question": example.question}


def predict_tuples(
    predictor: AspectSentimentPipeline, examples: Sequence[Example], task: str
) -> Iterator[Example]:
    """From the texts alone. Unnamed subjects are asked for where the data marks them."""
    config = predictor.model.config
    keywords: dict[str, Any] = {
        "per_opinion": task != "topics" or config.has_head("opinions"),
        "implicit": config.finds_implicit and any("implicit" in example.complete for example in examples),
    }
    if task != "triplets":
        # A split's own list would give away which of the model's topics never come up in it.
        own = sorted({topic for example in examples for topic in example.topics})
        is_known = 2 * len(set(own) & set(config.topics)) >= len(own)
        keywords["topics"] = True if is_known and not predictor.takes_any_topic else own
    results = predictor(map(without_aspects, examples), **keywords)
    return (
        Example(e.text, tuple(map(as_aspect, entries))) for e, entries in zip(examples, results, strict=True)
    )
