"""PCB-GCN (Qi et al., 2022): a pass for each aspect, over a dependency tree rooted at it."""

from .configuration import PcbGcnConfig
from .modeling import PcbGcnForAspectSentiment
from .processing import PcbGcnProcessor
