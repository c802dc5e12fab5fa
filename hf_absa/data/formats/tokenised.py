"""The JSON of DualGCN and BiSyn-GAT: words, their parse, and aspects by word position."""

from collections.abc import Mapping
from typing import Any

from ...core import AbsaError, Parse, Span
from ...io.cells import as_text, shorten, whole_number
from ...text.locate import Mention
from .parses import check_parse, constituents_from_parents
from .records import Record, join_words


def tokenised_record(line: int, entry: Mapping[str, Any]) -> Record:
    words = entry.get("token")
    if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
        raise AbsaError(f"token is {shorten(words)}, not a list of words")
    text, offsets = join_words(words)
    try:
        mentions = tuple(_mention(aspect, offsets) for aspect in entry.get("aspects") or ())
        parse = _parse(entry, offsets)
    except (AttributeError, KeyError, TypeError):
        raise AbsaError(
            "the aspects or the parse are not laid out as in DualGCN's and BiSyn-GAT's files"
        ) from None
    return Record(line, text, mentions, parse and check_parse(parse, text))


def _mention(aspect: Mapping[str, Any], offsets: list[Span]) -> Mention:
    first, after = whole_number(aspect.get("from"), "from"), whole_number(aspect.get("to"), "to")
    if first is None or after is None or not 0 <= first < after <= len(offsets):
        raise AbsaError(f"the words {first} to {after} are not among the text's {len(offsets)}")
    term = aspect.get("term")
    term = " ".join(term) if isinstance(term, list) else as_text(term, "term")
    return Mention(
        term, offsets[first][0], offsets[after - 1][1], as_text(aspect.get("polarity"), "polarity")
    )


def _parse(entry: Mapping[str, Any], offsets: list[Span]) -> Parse | None:
    # DualGCN counts words from 1 and BiSyn-GAT from 0.
    heads = entry.get("dep_head") or [_head(head) - 1 for head in entry.get("head") or ()]
    relations = entry.get("deprel") or ["ROOT" if head < 0 else "dep" for head in heads]
    phrases = []
    if entry.get("con_head"):
        phrases = constituents_from_parents(entry["con_head"], entry["con_mapnode"], len(offsets))
    return Parse(tuple(offsets), tuple(heads), tuple(relations), tuple(phrases)) if heads or phrases else None


def _head(value: Any) -> int:
    if (head := whole_number(value, "head")) is None:
        raise AbsaError("a word's head is missing")
    return head
