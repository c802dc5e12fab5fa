"""Which column holds what."""

from collections.abc import Sequence

from ..core import AbsaError
from .options import ReadOptions
from .records import shorten
from .tables import column_key

# The earliest wins, so names that can also mean an id or a rating come late.
TEXT_NAMES = (
    "text", "review text", "review body", "review content", "review comment", "customer review",
    "sentence", "review", "reviews", "comment text", "comment", "comments", "customer comment",
    "customer feedback", "feedback text", "feedback", "full text", "body", "content", "tweet",
    "verbatim", "message", "response",
)  # fmt: skip
USUAL_NAMES = {
    # Beside a whole review, a sentence is what the aspects were marked in.
    "text": (*dict.fromkeys(("text", "sentence", *TEXT_NAMES)), "data"),
    "aspect": ("aspect", "aspect term", "term", "span", "target", "opinion target", "entity", "aspects"),
    "label": ("label", "polarity", "sentiment", "aspect polarity", "aspect sentiment", "labels", "class"),
    "start": ("start", "from", "begin", "start offset", "start char", "char start", "aspect start"),
    "end": ("end", "to", "end offset", "end char", "char end", "aspect end"),
    "ordinal": ("ordinal",),
    "spans": ("aspects", "aspect terms", "entities", "spans", "labels", "label", "annotations"),
    "parse": ("parse", "tree", "constituency", "parse tree"),
    "groups": ("groups",),
}


def wanted_names(options: ReadOptions) -> list[str]:
    """The names that mark a table's header."""
    roles = ("text", "aspect", "label", "start", "end")
    return [name for role in roles for name in _names(role, options)]


def find_columns(source: str, columns: Sequence[str], options: ReadOptions) -> dict[str, int]:
    """The position of each role that the table has. A column that the user names serves no other role."""
    keys = [column_key(column) for column in columns]
    named = {role: name for role in USUAL_NAMES if (name := getattr(options, f"{role}_column", None))}
    reserved = {column_key(name) for name in named.values()}
    found = {}
    for role in USUAL_NAMES:
        candidates = [key for key in map(column_key, _names(role, options)) if key in keys]
        key = next((key for key in candidates if role in named or key not in reserved), None)
        if role in named and list(columns).count(named[role]) == 1:
            found[role] = columns.index(named[role])
        elif key is not None and keys.count(key) > 1:
            raise AbsaError(f"{source} has {keys.count(key)} columns named {columns[keys.index(key)]!r}.")
        elif key is not None:
            found[role] = keys.index(key)
        elif role in named or role == "text":
            raise missing_column(source, columns, role, named.get(role))
    if "aspect" in named:
        found["spans"] = found["aspect"]
    return found


def missing_column(source: str, columns: Sequence[str], role: str, name: str | None = None) -> AbsaError:
    what = f"column {name!r}" if name else f"{role} column"
    return AbsaError(
        f"{source} has no {what}. Its columns are {shorten([column.strip() for column in columns])}. "
        f"Name the right one with --{role}_column."
    )


def _names(role: str, options: ReadOptions) -> Sequence[str]:
    name = getattr(options, f"{role}_column", None)
    return [name] if name else USUAL_NAMES[role]
