"""YORO with CorrGCN (Zheng and Li, 2024): every aspect of a text from one reading."""

from .configuration import YoroConfig
from .modeling import YoroForAspectSentiment
from .processing import YoroProcessor
