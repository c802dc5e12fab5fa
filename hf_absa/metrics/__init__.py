"""Scores for classification, extraction and calibration."""

from .absa_metric import AbsaMetric, classification_scores
from .bootstrap import paired_bootstrap
from .calibration import expected_calibration_error, fit_temperature
from .extraction import extraction_scores
from .tuple_metric import TupleMetric
from .tuples import tuple_scores

__all__ = [
    "AbsaMetric",
    "TupleMetric",
    "classification_scores",
    "expected_calibration_error",
    "extraction_scores",
    "fit_temperature",
    "paired_bootstrap",
    "tuple_scores",
]
