"""Trainers, and the run that a recipe describes."""

from .collator import AbsaCollator
from .trainer import AbsaTrainer
from .yoro_trainer import YoroTrainer

__all__ = ["AbsaCollator", "AbsaTrainer", "YoroTrainer"]
