"""Scores for models that find the aspects themselves."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

from hf_absa.core import AbsaError, Aspect, Example

_MEASURES = ("extraction", "end_to_end", "pair")


def extraction_scores(predicted: Sequence[Example], gold: Sequence[Example]) -> dict[str, float]:
    """Micro-averaged `{extraction,end_to_end,pair}_{precision,recall,f1}`.

    Extraction matches exact spans, end-to-end exact spans with their labels, and pair each text's set of
    (lower-cased term, label). A gold aspect without a label counts for extraction only, and so does a
    prediction on its span.
    """
    if len(predicted) != len(gold):
        raise AbsaError(f"Expected predictions for {len(gold)} texts, received them for {len(predicted)}.")
    matched, claimed, wanted = Counter[str](), Counter[str](), Counter[str]()
    for index, (guess, truth) in enumerate(zip(predicted, gold, strict=True)):
        if guess.text != truth.text:
            raise AbsaError(f"Text {index} differs between the predictions and the gold examples.")
        labelled = [aspect for aspect in truth.aspects if aspect.label is not None]
        unlabelled = _spans(truth.aspects) - _spans(labelled)
        judged = [aspect for aspect in guess.aspects if aspect.span not in unlabelled]
        sides = (
            (_spans(guess.aspects), _spans(truth.aspects)),
            (_labelled_spans(judged), _labelled_spans(labelled)),
            (_pairs(guess.text, judged), _pairs(truth.text, labelled)),
        )
        for measure, (found, expected) in zip(_MEASURES, sides, strict=True):
            matched[measure] += len(found & expected)
            claimed[measure] += len(found)
            wanted[measure] += len(expected)

    scores = {}
    for measure in _MEASURES:
        scores[f"{measure}_f1"] = 2 * matched[measure] / max(claimed[measure] + wanted[measure], 1)
        scores[f"{measure}_precision"] = matched[measure] / max(claimed[measure], 1)
        scores[f"{measure}_recall"] = matched[measure] / max(wanted[measure], 1)
    return scores


def _spans(aspects: Iterable[Aspect]) -> set[Hashable]:
    return {aspect.span for aspect in aspects}


def _labelled_spans(aspects: Iterable[Aspect]) -> set[Hashable]:
    return {(aspect.start, aspect.end, aspect.label) for aspect in aspects}


def _pairs(text: str, aspects: Iterable[Aspect]) -> set[Hashable]:
    return {(text[slice(*aspect.span)].lower(), aspect.label) for aspect in aspects}
