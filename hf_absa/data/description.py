"""Name a source of data, for a card."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from .benchmarks import BENCHMARKS, DataDescription, benchmark_name
from .dataset_card import CARD_KEY, read_card
from .stored import is_repo_id, stored_folder

_OWN_CREDIT = "Supplied by the user."
_OWN_TERMS = "Not stated."


def describe(source: Any) -> DataDescription:
    """Describe anything that `load_absa` takes. Cards get published, so a file gives only its base name."""
    if isinstance(source, DataDescription):
        return source
    if name := benchmark_name(source):
        return DataDescription(name, BENCHMARKS[name].credit, BENCHMARKS[name].terms)
    if folder := stored_folder(source):
        match read_card(folder).get(CARD_KEY):
            case {"source": {"name": str(name), "credit": str(credit), "terms": str(terms)}}:
                return DataDescription(name, credit, terms)
        if is_repo_id(source):
            return DataDescription(source, "See the dataset's card on the Hub.", "See the same card.")
    parts = source.values() if isinstance(source, Mapping) else [source]
    names = (Path(part).name if isinstance(part, str | PathLike) else "a table in memory" for part in parts)
    return DataDescription(", ".join(dict.fromkeys(names)), _OWN_CREDIT, _OWN_TERMS)
