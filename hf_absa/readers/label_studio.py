"""Label Studio's full JSON export. Its JSON-MIN and CSV exports are ordinary lists of spans."""

from collections.abc import Mapping
from typing import Any

from ..core import AbsaError
from .columns import find_columns
from .options import ReadOptions
from .records import Record
from .spans import span_mentions


def task_record(line: int, task: Mapping[str, Any], options: ReadOptions) -> Record:
    try:
        text = _text(task["data"], options)
        readings = [
            span_mentions(_regions(annotation["result"]), ())
            for annotation in task["annotations"]
            if not annotation.get("was_cancelled")
        ]
    except (AttributeError, KeyError, TypeError):
        raise AbsaError("expected a Label Studio task, with data and annotations that hold results") from None
    if not readings:
        raise AbsaError("nobody has annotated this task")
    return Record(
        line, text, tuple(mention for mentions in readings for mention in mentions), merge_repeats=True
    )


def _text(data: Mapping[str, Any], options: ReadOptions) -> str:
    keys = list(data)
    only = len(keys) == 1 and not options.text_column
    position = (
        0 if only else find_columns("the task", keys, ReadOptions(text_column=options.text_column))["text"]
    )
    if not isinstance(text := data[keys[position]], str):
        raise AbsaError(f"the task's {keys[position]!r} is not text")
    return text


def _regions(results: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A choice made for a region is its polarity; its label then only says that it is an aspect."""
    regions: dict[Any, dict[str, Any]] = {}
    for number, result in enumerate(results):
        if "start" in (value := result.get("value", {})):
            regions.setdefault((result.get("id", number), value["start"], value["end"]), {}).update(value)
    return [region | {"label": region.get("choices", region.get("labels"))} for region in regions.values()]
