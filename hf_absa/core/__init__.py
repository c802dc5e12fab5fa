"""The records and the errors, free of any library."""

from .errors import AbsaError, MissingDependencyError, import_extra, located
from .records import (
    IGNORE_INDEX,
    POLARITIES,
    Aspect,
    Constituent,
    Example,
    Graph,
    Parse,
    Segment,
    Span,
    check_span,
)
