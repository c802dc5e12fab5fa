"""What a call asks for, checked against what the model can give."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ..core import AbsaError
from ..core.limits import MAX_TOPIC_CHARACTERS, MAX_TOPICS
from ..models.base import AbsaConfig

KEYWORDS = ("aspects", "top_k", "opinions", "implicit", "per_opinion", "topics", "topic_scores", "batch_size")


class Asked(NamedTuple):
    top_k: int | None = 1
    opinions: bool = False
    implicit: bool = False
    per_opinion: bool = False
    topics: Mapping[str, str] | None = None
    """Each topic's name, and the text that stands for it."""
    topic_scores: bool = False


def read_keywords(given: Mapping[str, Any], config: AbsaConfig) -> Asked:
    if given.get("opinions") and not config.gives_opinions:
        raise AbsaError("This model has no opinion head, so it cannot give opinion words.")
    topics = (
        None if given.get("topics") is None or given["topics"] is False else _topics(given["topics"], config)
    )
    implicit, per_opinion = given.get("implicit"), bool(given.get("per_opinion"))
    if (per_opinion or (implicit and not topics)) and not config.has_head("opinions"):
        raise AbsaError(
            f"This model has no opinions head, which {'per_opinion' if per_opinion else 'implicit'} needs. "
            "Train one with: hf-absa train --task triplets (or quads)."
        )
    if given.get("topic_scores") and not topics:
        raise AbsaError("topic_scores needs topics.")
    if implicit and not config.finds_implicit:
        warnings.warn(
            "This model's training data names every subject, so implicit adds nothing. "
            "Train on data with unnamed ones, such as acos-rest.",
            stacklevel=3,
        )
    return Asked(
        top_k=given.get("top_k", 1),
        opinions=given.get("opinions", config.extracts and config.gives_opinions),
        implicit=bool(topics if implicit is None else implicit) and config.finds_implicit,
        per_opinion=per_opinion,
        topics=topics,
        topic_scores=bool(given.get("topic_scores")),
    )


def _topics(given: Any, config: AbsaConfig) -> dict[str, str]:
    if not config.has_head("topics"):
        raise AbsaError(
            "This model has no topics head. Train one with: hf-absa train --task topics (or quads)."
        )
    if isinstance(given, str) and given.lower() == "auto":
        raise AbsaError('Topics are proposed from a whole file: use hf_absa.analyze(reviews, topics="auto").')
    given = config.topics if given is True else [given] if isinstance(given, str) else given
    if not isinstance(given, Iterable):
        raise AbsaError(f"Expected topics to be names, a mapping or True, received {given!r:.60}.")
    topics = {}
    for name, about in given.items() if isinstance(given, Mapping) else ((name, None) for name in given):
        words = list(about) if isinstance(about, Iterable) and not isinstance(about, str) else [about or ""]
        if not all(isinstance(part, str) for part in (name, *words)) or not name.strip():
            raise AbsaError(f"Expected a topic's name and its description to be text, received {name!r:.60}.")
        words = words if any(words) else [(config.topic_descriptions or {}).get(name, "")]
        topics[name] = f"{name}: {', '.join(words)}" if any(words) else name
        if len(topics[name]) > MAX_TOPIC_CHARACTERS:
            raise AbsaError(
                f"The topic {name[:30]!r} takes over {MAX_TOPIC_CHARACTERS} characters to describe."
            )
    if not 0 < len(topics) <= MAX_TOPICS:
        raise AbsaError(f"Expected from 1 to {MAX_TOPICS:,} topics, received {len(topics):,}.")
    return topics
