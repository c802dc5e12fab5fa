"""The records and the errors, free of any library."""

from .errors import AbsaError, MissingDependencyError, import_extra, located
from .records import (
    IGNORE_INDEX,
    POLARITIES,
    TASKS,
    Aspect,
    Constituent,
    Example,
    Graph,
    Mark,
    Marks,
    Parse,
    Segment,
    Span,
    check_span,
)
