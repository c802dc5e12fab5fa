"""ONNX Runtime in place of a model's layers.

Each part that has weights becomes an ONNX graph. The model's own `forward` still runs between the
parts, so building the graph and decoding spans exist only once.
"""

from .runtime import ExportedPipeline, is_exported, load_exported
from .writing import export_model
