"""The plain sentence-pair baseline."""

from .modeling import PairConfig, PairForAspectSentiment
from .processing import PairProcessor
