"""The trainer and its callbacks, the run that a recipe describes, and evaluation."""

from .collator import AbsaCollator
from .trainer import AbsaTrainer
from .yoro_trainer import YoroTrainer
