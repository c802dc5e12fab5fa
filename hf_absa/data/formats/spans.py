"""Lists of spans: the native format's, doccano's, Label Studio's and InstructABSA's."""

from collections.abc import Mapping, Sequence
from typing import Any

from ...core import POLARITIES, AbsaError
from ...io.cells import as_text, cell_text, shorten
from ...io.json_values import parse_json
from ...text.locate import Mention, mention_cells, read_mention
from .labels import label_key
from .tuples import literal_list


def as_list(cell: Any) -> Sequence[Any] | None:
    """The list in a cell, which CSV holds as text. None if the cell is anything else."""
    if isinstance(cell, str) and cell.lstrip().startswith(("[{", "[[", "[(", "[]", "[\n", '["')):
        try:
            return parse_json(cell)
        except ValueError:
            return literal_list(cell)
    return cell if isinstance(cell, list | tuple) else None


def span_mentions(items: Sequence[Any], names: Sequence[str] = (), groups: Any = None) -> tuple[Mention, ...]:
    if not isinstance(groups, list) or len(groups) != len(items):
        groups = [None] * len(items)
    mentions = (_mention(item, names, group) for item, group in zip(items, groups, strict=True))
    return tuple(mention for mention in mentions if mention.term != "noaspectterm")


def label_name(value: Any, names: Sequence[str] = ()) -> str | None:
    """A label as text. `names` are those of the column's ClassLabel, if it has one."""
    if names and isinstance(value, int):
        if not -1 <= value < len(names):
            raise AbsaError(f"the label {value} is not one of the {len(names)} that its column declares")
        return None if value < 0 else names[value]
    label = as_text(value[0] if isinstance(value, list) and len(value) == 1 else value, "the label")
    # Span tools give a span one tag, so people write CATEGORY#POLARITY.
    if label and "#" in label and label_key(polarity := label.rpartition("#")[2]) in POLARITIES:
        return polarity
    return label


def _mention(item: Any, names: Sequence[str], group: Any) -> Mention:
    term = start = end = topic = None
    match item:
        case Mapping():
            (term, start, end, label), topic = mention_cells(item), item.get("topic")
        case [_, _, _]:
            start, end, label = item
        case [str(), _]:
            term, label = item
        case _:
            raise AbsaError(f'expected {{"start": ..., "end": ..., "label": ...}}, found {shorten(item)}')
    label, group = label_name(label, names), as_text(group, "the group")
    return read_mention(term, start, end, label=label, group=group, topic=topic and cell_text(topic))
