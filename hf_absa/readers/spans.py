"""Lists of spans: the native format's, doccano's and Label Studio's."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from ..core import POLARITIES, AbsaError
from .columns import USUAL_NAMES
from .labels import label_key
from .records import Mention, as_text, shorten, whole_number
from .tables import column_key
from .tuples import literal_list

_KEYS = {role: [column_key(name) for name in names] for role, names in USUAL_NAMES.items()}
_KEYS["aspect"].append("text")


def as_span_list(cell: Any) -> Sequence[Any] | None:
    """The list in a cell, which CSV holds as text. None if the cell is anything else."""
    if isinstance(cell, str) and cell.lstrip().startswith(("[{", "[[", "[(", "[]", "[\n")):
        try:
            return json.loads(cell)
        except (ValueError, RecursionError):
            return literal_list(cell)
    return cell if isinstance(cell, list | tuple) else None


def span_mentions(items: Sequence[Any], names: Sequence[str], groups: Any = None) -> tuple[Mention, ...]:
    if not isinstance(groups, list) or len(groups) != len(items):
        groups = [None] * len(items)
    return tuple(_mention(item, names, group) for item, group in zip(items, groups, strict=True))


def label_name(value: Any, names: Sequence[str]) -> str | None:
    """A label as text. `names` are those of the column's ClassLabel, if it has one."""
    if names and isinstance(value, int):
        if not -1 <= value < len(names):
            raise AbsaError(f"the label {value} is not one of the {len(names)} that its column declares")
        return None if value < 0 else names[value]
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    label = as_text(value, "the label")
    # Span tools give a span one tag, so people write CATEGORY#POLARITY.
    if label and "#" in label and label_key(polarity := label.rpartition("#")[2]) in POLARITIES:
        return polarity
    return label


def _mention(item: Any, names: Sequence[str], group: Any) -> Mention:
    match item:
        case Mapping():
            values = {column_key(str(key)): value for key, value in item.items() if value is not None}
            term, start, end, label = (
                next((values[key] for key in _KEYS[role] if key in values), None)
                for role in ("aspect", "start", "end", "label")
            )
        case [start, end, label]:
            term = None
        case [str(term), label]:
            start = end = None
        case _:
            raise AbsaError(f'expected {{"start": ..., "end": ..., "label": ...}}, found {shorten(item)}')
    return Mention(
        term=as_text(term, "the term"),
        start=whole_number(start, "start"),
        end=whole_number(end, "end"),
        label=label_name(label, names),
        group=as_text(group, "the group"),
    )
