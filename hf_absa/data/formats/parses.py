"""Parses that come with the data."""

from collections.abc import Mapping, Sequence
from typing import Any

from ...core import AbsaError, Constituent, Parse

_PHRASE_MARK = "[N]"
_WRAPPERS = ("TOP", "ROOT")


def parse_from_row(row: Mapping[str, Any]) -> Parse:
    """The parse that a dataset's row stores."""
    return Parse(
        offsets=tuple(zip(row["starts"], row["ends"], strict=True)),
        heads=tuple(row.get("heads") or ()),
        relations=tuple(row.get("relations") or ()),
        constituents=tuple(
            Constituent(item["start"], item["end"], item["label"]) for item in row.get("constituents") or ()
        ),
    )


def check_parse(parse: Parse, text: str) -> Parse:
    """Refuse a parse that breaks the promises of `Parse`, which the graphs rely on."""
    numbers = [n for span in (*parse.offsets, *parse.constituents) for n in span[:2]] + list(parse.heads)
    names = [*parse.relations, *(phrase.label for phrase in parse.constituents)]
    if any(type(number) is not int for number in numbers) or any(type(name) is not str for name in names):
        raise AbsaError("the parse's offsets and heads must be whole numbers, and its labels text")
    previous = 0
    for start, end in parse.offsets:
        if not previous <= start < end <= len(text) or text[start:end].isspace():
            raise AbsaError(
                f"the parse's word at {start} to {end} is empty, out of order or outside the text"
            )
        previous = end
    words = len(parse.offsets)
    if len(parse.heads) not in (0, words) or len(parse.relations) != len(parse.heads):
        raise AbsaError(
            f"the parse has {words} words, {len(parse.heads)} heads and {len(parse.relations)} relations"
        )
    _check_tree(parse.heads)
    enclosing = [(0, words)]
    for start, end, label in parse.constituents:
        while len(enclosing) > 1 and enclosing[-1][1] <= start:
            enclosing.pop()
        if not enclosing[-1][0] <= start < end <= enclosing[-1][1]:
            raise AbsaError(f"the phrase {label} over the words {start} to {end} is not properly nested")
        enclosing.append((start, end))
    return parse


def _check_tree(heads: Sequence[int]) -> None:
    rooted = {-1}
    for word in range(len(heads)):
        path = set()
        while word not in rooted:
            if word in path or not 0 <= word < len(heads):
                raise AbsaError("the heads form a cycle, or point outside the sentence")
            path.add(word)
            word = heads[word]
        rooted |= path


def constituents_from_parents(parents: Sequence[int], names: Sequence[str], words: int) -> list[Constituent]:
    """BiSyn-GAT's tree: parents come first. Nodes marked [N] are phrases, and the rest are words."""
    if len(parents) != len(names) or any(not -1 <= parent < node for node, parent in enumerate(parents)):
        raise AbsaError("con_head does not give each node of con_mapnode an earlier node as its parent")
    leaves = [node for node, name in enumerate(names) if not name.endswith(_PHRASE_MARK)]
    if len(leaves) != words:
        raise AbsaError(f"the tree has {len(leaves)} words, but the sentence has {words}")
    spans = {node: (word, word + 1) for word, node in enumerate(leaves)}
    for node in reversed(range(len(names))):
        if node in spans:
            start, end = spans.get(parents[node], spans[node])
            spans[parents[node]] = min(start, spans[node][0]), max(end, spans[node][1])
    return [
        Constituent(*spans[node], label)
        for node, name in enumerate(names)
        if node in spans and name != (label := name.removesuffix(_PHRASE_MARK)) and label not in _WRAPPERS
    ]
