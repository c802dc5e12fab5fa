"""Plain data types and errors, free of any library."""

from .errors import AbsaError, MissingDependencyError, import_extra
from .types import (
    IGNORE_INDEX,
    POLARITIES,
    Aspect,
    Constituent,
    Example,
    Graph,
    Parse,
    Segment,
    Span,
)

__all__ = [
    "IGNORE_INDEX",
    "POLARITIES",
    "AbsaError",
    "Aspect",
    "Constituent",
    "Example",
    "Graph",
    "MissingDependencyError",
    "Parse",
    "Segment",
    "Span",
    "import_extra",
]
