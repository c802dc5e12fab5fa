"""What every architecture shares."""

from .configuration import AbsaConfig
from .modeling import AbsaModel, AbsaOutput
from .processing import AbsaProcessor, ProcessorSettings
from .tokenization import Pass
