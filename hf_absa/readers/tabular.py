"""Records from a table: a row for each aspect, or a row for each text with a list of spans."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..core import AbsaError, Parse
from .columns import find_columns, missing_column
from .label_studio import task_record
from .options import ReadOptions
from .parses import check_parse, parse_from_row
from .records import BadRow, Mention, Record, as_text, attempt, is_blank, shorten, whole_number
from .spans import as_span_list, label_name, span_mentions
from .tables import Table
from .tokenised import tokenised_record


def read_table(table: Table, options: ReadOptions) -> Iterator[Record | BadRow]:
    columns = table.columns
    if {"token", "aspects"} <= set(columns) and not options.text_column:
        return _each(table, lambda line, row: tokenised_record(line, dict(zip(columns, row, strict=True))))
    if {"data", "annotations"} <= set(columns):
        return _each(
            table, lambda line, row: task_record(line, dict(zip(columns, row, strict=True)), options)
        )

    roles = find_columns(table.name, columns, options)
    names = declared_labels(table, options)
    listed = "spans" in roles and _holds_lists(table, roles["spans"])
    if not listed and "aspect" not in roles and not {"start", "end"} <= set(roles):
        raise missing_column(table.name, columns, "aspect")
    if not listed and "label" not in roles:
        raise missing_column(table.name, columns, "label")
    read = _text_row if listed else _aspect_row
    return _each(table, lambda line, row: read(line, {role: row[at] for role, at in roles.items()}, names))


def declared_labels(table: Table, options: ReadOptions) -> tuple[str, ...]:
    """The names of the ClassLabel that a dataset, or a Parquet file saved from one, gives its labels."""
    if table.schema is None or b"huggingface" not in (table.schema.metadata or {}):
        return ()
    from datasets import Features  # Slow to import, and other sources do not need it.

    features = Features.from_arrow_schema(table.schema)
    roles = find_columns(table.name, table.columns, options) if "token" not in table.columns else {}
    for role in ("label", "spans"):
        feature = features[table.columns[roles[role]]] if role in roles else None
        inner = getattr(feature, "feature", None)
        for candidate in inner.values() if isinstance(inner, dict) else [feature]:
            if names := getattr(candidate, "names", None):
                return tuple(names)
    return ()


def _each(table: Table, read: Any) -> Iterator[Record | BadRow]:
    header = [column.strip() for column in table.columns]
    for row in table.read_rows():
        if row.values and isinstance(row.values[0], BadRow):
            yield row.values[0]
        # Files that were joined end to end repeat their header.
        elif not all(map(is_blank, row.values)) and row.values != header:
            yield attempt(row.line, lambda line, values: read(line, table.fit(values)), row.values)


def _holds_lists(table: Table, position: int) -> bool:
    for row in table.read_rows():
        cell = row.values[position] if position < len(row.values) else None
        if not is_blank(cell) and not isinstance(cell, BadRow):
            try:
                return as_span_list(cell) is not None
            except AbsaError:
                return True
    return False


def _text_row(line: int, cells: Mapping[str, Any], names: Sequence[str]) -> Record:
    text = _text(cells["text"])
    items = () if is_blank(cells["spans"]) else as_span_list(cells["spans"])
    if items is None:
        raise AbsaError(f"expected a list of aspects, found {shorten(cells['spans'])}")
    return Record(
        line, text, span_mentions(items, names, cells.get("groups")), _parse(cells.get("parse"), text)
    )


def _aspect_row(line: int, cells: Mapping[str, Any], names: Sequence[str]) -> Record:
    text = _text(cells["text"])
    mention = Mention(
        term=as_text(cells.get("aspect"), "the term"),
        start=whole_number(cells.get("start"), "start"),
        end=whole_number(cells.get("end"), "end"),
        label=label_name(cells["label"], names),
        ordinal=whole_number(cells.get("ordinal"), "ordinal"),
    )
    implicit = mention.term == "NULL" and not mention.end and "NULL" not in text
    mentions = () if implicit or mention == Mention() else (mention,)
    return Record(
        line, text, mentions, _parse(cells.get("parse"), text), partial=True, implicit=int(implicit)
    )


def _text(cell: Any) -> str:
    if cell is None:
        raise AbsaError("the text is missing")
    return cell if isinstance(cell, str) else as_text(cell, "the text") or ""


def _parse(cell: Any, text: str) -> Parse | None:
    if is_blank(cell):
        return None
    if isinstance(cell, str):
        from ..parsers.trees import parse_from_brackets

        return parse_from_brackets(cell, text)
    try:
        parse = parse_from_row(cell)
    except (AttributeError, KeyError, TypeError, ValueError):
        raise AbsaError(f"expected a bracketed tree or a stored parse, found {shorten(cell)}") from None
    return check_parse(parse, text)
