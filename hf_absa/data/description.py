"""Name a source of data, for a card."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from .benchmarks import BENCHMARKS, DataDescription, benchmark_name

_OWN_CREDIT = "Supplied by the user."
_OWN_TERMS = "Not stated."


def describe(source: Any) -> DataDescription:
    """Describe anything that `load_absa` takes. A file gives only its base name, since cards get published."""
    if name := benchmark_name(source):
        return DataDescription(name, BENCHMARKS[name].credit, BENCHMARKS[name].terms)
    parts = source.values() if isinstance(source, Mapping) else [source]
    names = (Path(part).name if isinstance(part, str | PathLike) else "a table in memory" for part in parts)
    return DataDescription(", ".join(dict.fromkeys(names)), _OWN_CREDIT, _OWN_TERMS)
