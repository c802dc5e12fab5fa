"""Ask the model about one chunk of reviews."""

from dataclasses import dataclass
from typing import Any

from ..text.markup import PlainText
from .given import Given
from .reviews import Review
from .topics import Term, find_terms

Finding = dict[str, Any]
"""One entry of the pipeline's output, with its "topic" and its "text_column" if it has them."""

_DECIMALS = 4  # Later digits vary with the number of threads, and mean nothing.


@dataclass(frozen=True)
class Scorer:
    predictor: Any
    terms: list[Term] | None
    all_scores: bool

    def __call__(self, chunk: list[Review]) -> list[list[Finding]]:
        inputs, asked = [], []
        for row, review in enumerate(chunk):
            for column, text in review.texts.items():
                plain = PlainText(text)
                aspects, topics = self._aspects(plain, review.given)
                if plain.text.strip() if aspects is None else aspects:
                    inputs.append(plain.text if aspects is None else {"text": plain.text, "aspects": aspects})
                    asked.append((row, column, plain, topics))

        answers = self.predictor(inputs, **{"top_k": None} if self.all_scores else {}) if inputs else []
        findings: list[list[Finding]] = [[] for _ in chunk]
        for (row, column, plain, topics), answer in zip(asked, answers, strict=True):
            for number, entry in enumerate(answer):
                added = {"topic": topics and topics[number], "text_column": column}
                findings[row].append(_finding(entry, plain) | {k: v for k, v in added.items() if v})
        return findings

    def _aspects(self, plain: PlainText, given: list[Given] | None) -> tuple[list[Any] | None, list[Any]]:
        """What to classify, or None for the model to find it, and each one's topic."""
        if self.terms is not None:
            mentions = find_terms(plain.text, self.terms)
            return [span for span, _ in mentions], [topic for _, topic in mentions]
        if given is None:
            return None if self.predictor.extracts else [], []
        return [
            PlainText(a).text.strip() or a if isinstance(a, str) else plain.from_given(a) for a in given
        ], []


def _finding(entry: Finding, plain: PlainText) -> Finding:
    """Rounded, and with offsets into the text as given."""
    if entry["label"] is None:
        return entry

    def placed(item: Finding, key: str) -> Finding:
        start, end = plain.to_given((item["start"], item["end"]))
        return item | {key: plain.given[start:end], "start": start, "end": end}

    finding = placed(entry, "aspect") | {"score": round(float(entry["score"]), _DECIMALS)}
    if entry.get("scores"):
        finding["scores"] = {label: round(float(p), _DECIMALS) for label, p in entry["scores"].items()}
    if entry.get("opinions"):
        finding["opinions"] = [placed(opinion, "word") for opinion in entry["opinions"]]
    return finding
