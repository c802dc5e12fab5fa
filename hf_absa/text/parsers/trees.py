"""Parses that the user already has."""

import re

from ...core import AbsaError, Constituent, Parse, Span

_TOKEN = re.compile(r"[()]|[^\s()]+")
_SPACE = re.compile(r"\s*")
_TREEBANK_SPELLINGS = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
    "``": '"',
    "''": '"',
}


def parse_from_brackets(tree: str, text: str) -> Parse:
    """Read a Penn-style tree, with or without part-of-speech nodes, whose words spell `text`.

    >>> parse_from_brackets("(S (NP The soup) (VP was cold))", "The soup was cold").constituents[1]
    Constituent(start=0, end=2, label='NP')
    """
    words: list[str] = []
    nodes: list[Constituent] = []
    lone_words: set[int] = set()
    open_nodes: list[int] = []
    previous = ""
    for token in _TOKEN.findall(tree):
        if not open_nodes and (token != "(" or nodes):
            raise AbsaError(f"The tree has {token!r} outside its outermost brackets.")
        if token == "(":
            open_nodes.append(len(nodes))
            nodes.append(Constituent(len(words), 0, ""))
        elif token == ")":
            node = open_nodes.pop()
            nodes[node] = nodes[node]._replace(end=len(words))
            if node == len(nodes) - 1 and nodes[node].end - nodes[node].start == 1:
                lone_words.add(node)
        elif previous == "(":
            nodes[-1] = nodes[-1]._replace(label=token)
        else:
            words.append(token)
        previous = token
    if open_nodes or not words:
        raise AbsaError("The tree lacks a closing bracket." if open_nodes else "The tree has no words.")
    tags = lone_words if len(lone_words) == len(words) else set()
    phrases = (node for index, node in enumerate(nodes) if index not in tags and node.end > node.start)
    return Parse(_locate(words, text), constituents=tuple(phrase for phrase in phrases if phrase.label))


def _locate(words: list[str], text: str) -> tuple[Span, ...]:
    offsets = []
    position = 0
    for word in words:
        position = _SPACE.match(text, position).end()  # type: ignore[union-attr]
        for spelling in (word, _TREEBANK_SPELLINGS.get(word.upper(), word)):
            if text[position : position + len(spelling)].lower() == spelling.lower():
                offsets.append((position, position + len(spelling)))
                position += len(spelling)
                break
        else:
            raise AbsaError(f"The tree has the word {word!r} where the text has {text[position:][:20]!r}.")
    if text[position:].strip():
        raise AbsaError(f"The tree ends before the text does, at {text[position:].strip()[:20]!r}.")
    return tuple(offsets)
