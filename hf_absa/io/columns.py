"""Which column holds what: one vocabulary, for training and for predicting."""

import re
from collections.abc import Collection, Sequence
from itertools import islice
from statistics import fmean
from typing import Any

from ..core import AbsaError
from .cells import count_words, is_blank, shorten
from .tables import Table, column_key
from .tables.objects import flatten

# The earliest wins, so names that can also mean an id, a rating or a reply come late.
_NAMES = {
    "text": "text, review text, review body, review content, review comment, customer review, sentence, "
    "review, reviews, comment text, comment, comments, customer comment, customer feedback, feedback text, "
    "feedback, full text, raw text, body, content, tweet, verbatim, message, response, data",
    "aspect": "aspect, aspect term, term, span, target, opinion target, entity, aspects, aspect terms",
    "label": "label, polarity, sentiment, aspect polarity, aspect sentiment, labels, class",
    "start": "start, from, begin, start offset, start char, char start, aspect start",
    "end": "end, to, end offset, end char, char end, aspect end",
    "ordinal": "ordinal",
    "spans": "aspects, aspect terms, entities, spans, labels, label, annotations",
    "parse": "parse, tree, constituency, parse tree",
    "groups": "groups",
    "complete": "teaches extraction",
}
USUAL_NAMES = {role: tuple(names.split(", ")) for role, names in _NAMES.items()}
# These are looked for once the text is found, since "opinion" may name the text too.
DETAIL_NAMES = {
    "topic": ("topic", "category", "aspect category"),
    "opinion": ("opinion spans", "opinion", "opinion term", "opinion phrase", "opinion words", "opinions"),
    "marks": ("marks",),
    "source_topics": ("source topics",),
}

_MAY_BE_A_REPLY = ("response", "data")
_HINT = re.compile(r"review|comment|feedback|opinion|text|content|body|details|remarks|verbatim", re.I)
_ASIDE = re.compile(r"title|subject|summary|headline|question|prompt|name|address|reply|owner", re.I)
_SAMPLE_ROWS = 5000


def sample_columns(table: Table) -> list[list[Any]]:
    """Each column's cells in the first rows, with None for a blank."""
    width = len(table.columns)
    rows = [[*values, *[None] * width][:width] for _, values in islice(table.read_rows(), _SAMPLE_ROWS)]
    return [[None if is_blank(row[at]) else row[at] for row in rows] for at in range(width)]


def with_nested_fields(table: Table, texts: Sequence[str], others: Sequence[str] = ()) -> Table:
    """Nested objects stay whole, unless the text or a column that the user names is inside one."""
    if table.format in ("csv", "xlsx", "txt", "pandas", "dataset"):
        return table
    nested = {at for at, cells in enumerate(sample_columns(table)) if dict in map(type, cells)}
    has_text = texts or {table.find_column(name) for name in USUAL_NAMES["text"]} - {None, *nested}
    lacks_some = not has_text or None in map(table.find_column, [*texts, *others])
    return flatten(table) if nested and lacks_some else table


def named_column(table: Table, name: str, flag: str) -> int:
    if (index := table.find_column(name)) is None:
        raise AbsaError(f"{table.name} has no column {name!r} for {flag}. {_listing(table)}")
    return index


def missing_column(table: Table, role: str, flag: str) -> AbsaError:
    return AbsaError(f"{table.name} has no {role} column. {_listing(table)} Name one with {flag}.")


def text_column(table: Table, flag: str, *, first: Sequence[str] = (), skip: Collection[int] = ()) -> int:
    """By its name and its content, trying the names in `first` before the usual ones."""
    kinds = {at: _kind(cells) for at, cells in enumerate(sample_columns(table)) if at not in skip}
    names = [column.strip() for column in table.columns]
    found = dict.fromkeys(map(table.find_column, [*first, *USUAL_NAMES["text"]]))
    usual = [
        at for at in found if at in kinds and (kinds[at] != "numbers" or table.format in ("txt", "list"))
    ]
    prose = [at for at, kind in kinds.items() if kind == "prose" and not _ASIDE.search(names[at])]
    wordy = [at for at in usual if kinds[at] in ("prose", "phrases")]
    if wordy and (column_key(names[wordy[0]]) not in _MAY_BE_A_REPLY or set(prose) <= {wordy[0]}):
        return wordy[0]
    if usual and not prose:
        return usual[0]
    # Without a hint in its name, a column may have no header, and its first review would be lost.
    if len(prose) == 1 and not wordy and _HINT.search(name := names[prose[0]]) and count_words(name) <= 3:
        return prose[0]
    likely = [names[at] for at in sorted({*prose, *wordy})]
    raise AbsaError(
        f"{table.name} has no text column that is clear from its name and content. {_listing(table)} "
        + (f"The text may be in {' or '.join(map(shorten, likely))}. " if likely else "")
        + f"Name it with {flag}."
    )


def _kind(cells: list[Any]) -> str:
    filled = [cell for cell in cells if cell is not None and not isinstance(cell, AbsaError)][:200]
    words = list(map(count_words, filled))
    if words.count(0) > 0.8 * len(words):
        return "numbers"
    mean = fmean(words or [0])
    is_repeated = len(filled) >= 3 * len(set(map(str, filled))) > 3
    return "prose" if mean >= 3 else "labels" if mean <= 1 or is_repeated else "phrases"


def _listing(table: Table) -> str:
    more = f" and {len(table.columns) - 40:,} more" if len(table.columns) > 40 else ""
    return f"Its columns are {', '.join(shorten(name.strip()) for name in table.columns[:40])}{more}."
