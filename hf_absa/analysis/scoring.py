"""Ask the model about one chunk of reviews."""

from dataclasses import dataclass
from typing import Any, Protocol

from ..core import AbsaError
from .reviews import Review
from .topics import Term, find_terms

Finding = dict[str, Any]
"""One entry of the pipeline's output, and its "topic" if it has one."""

_DECIMALS = 4


class Predictor(Protocol):
    labels: list[str]
    extracts: bool

    def __call__(self, inputs: list[Any], /, **options: Any) -> list[list[Finding]]: ...


@dataclass(frozen=True)
class Scorer:
    predictor: Predictor
    terms: list[Term] | None
    all_scores: bool

    def __call__(self, chunk: list[Review]) -> list[list[Finding]]:
        inputs: dict[int, Any] = {}
        topics: dict[int, list[str | None]] = {}
        for review in chunk:
            if self.terms is not None:
                if mentions := find_terms(review.text, self.terms):
                    inputs[review.number] = {"text": review.text, "aspects": [span for span, _ in mentions]}
                    topics[review.number] = [topic for _, topic in mentions]
            elif review.given:
                inputs[review.number] = {"text": review.text, "aspects": review.given}
            elif review.given is None and self.predictor.extracts and review.text.strip():
                inputs[review.number] = review.text

        options = {"top_k": None} if self.all_scores else {}
        answers = self.predictor(list(inputs.values()), **options) if inputs else []
        found = {number: list(map(_rounded, answer)) for number, answer in zip(inputs, answers, strict=True)}
        for number, names in topics.items():
            for finding, topic in zip(found[number], names, strict=True):
                if topic is not None:
                    finding["topic"] = topic
        return [found.get(review.number, []) for review in chunk]


def require_aspects(predictor: Predictor, *, named: bool, model: str, source: str) -> None:
    if not named and not predictor.extracts:
        raise AbsaError(
            f"The checkpoint {model!r} classifies aspects but cannot find them, and {source} names none. "
            'Pass --aspects "food, service" or a file of topics, or name a column of them with '
            "--aspect-column."
        )


def _rounded(finding: Finding) -> Finding:
    """Later digits vary with the number of threads, and mean nothing."""
    finding = dict(finding)
    if finding["score"] is not None:
        finding["score"] = round(float(finding["score"]), _DECIMALS)
    if finding.get("scores"):
        finding["scores"] = {label: round(float(p), _DECIMALS) for label, p in finding["scores"].items()}
    return finding
