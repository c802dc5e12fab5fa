"""Constituents from the Berkeley Neural Parser, over the words and sentences of another parser."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import Any

import torch

from hf_absa.core import Constituent, Parse

from . import Parser
from .benepar_model import load_chart_parser

_MAX_SUBWORDS = 512
_MAX_WORD_LENGTH = 40
_SUBWORDS_PER_BATCH = 500
_PAUSES = {",", ";", ":", "--", ".", "!", "?"}
# The models were trained on treebanks with plain punctuation.
_PLAIN = str.maketrans({**dict.fromkeys("`‘’‹›", "'"), **dict.fromkeys("“”„«»", '"'), "—": "--"})


@dataclass(frozen=True, slots=True)
class _Input:
    """Words in the form that `ChartParser.parse` reads, with their places in the text's parse."""

    indices: list[int]
    words: list[str]
    space_after: list[bool]
    tree: None = None


class BeneparParser:
    """Replaces the constituents of `words` with benepar's, and keeps its words and arcs.

    Args:
        model: the name of an installed model, such as `benepar_en3`, or its folder.
        words: supplies the words, the sentences and the arcs.
    """

    def __init__(self, model: str, words: Parser) -> None:
        self._words = words
        self._chart = load_chart_parser(model)
        self._tokenizer = self._chart.retokenizer.tokenizer
        positions = len(self._chart.add_timing.timing_table) if self._chart.add_timing else _MAX_SUBWORDS
        # Two places go to the start and the stop.
        self._limit = min(_MAX_SUBWORDS, self._tokenizer.model_max_length, positions) - 2

    def parse(self, texts: Sequence[str]) -> list[Parse]:
        parses = self._words.parse(texts)
        sentences = [
            (number, span, list(self._pieces(self._readable(text, parse, span), parse)))
            for number, (text, parse) in enumerate(zip(texts, parses, strict=True))
            for span in _sentences(parse)
        ]
        inputs = [piece for _, _, pieces in sentences for piece in pieces]
        # The decoder finds the best tree by taking a gradient.
        with torch.inference_mode(False):
            trees = iter(
                self._chart.parse(inputs, return_compressed=True, subbatch_max_tokens=_SUBWORDS_PER_BATCH)
            )
        found: list[list[Constituent]] = [[] for _ in parses]
        for number, span, pieces in sentences:
            phrases = [phrase for piece in pieces for phrase in self._phrases(piece, next(trees))]
            # Unless words were left out or the sentence was cut, benepar has given it a root.
            if not phrases or phrases[0][:2] != (span.start, span.stop):
                phrases.insert(0, Constituent(span.start, span.stop, "S"))
            found[number] += phrases
        return [replace(parse, constituents=tuple(own)) for parse, own in zip(parses, found, strict=True)]

    def _readable(self, text: str, parse: Parse, span: range) -> list[tuple[int, str]]:
        """The words in `span` that give at least one subword, by index. benepar fails on any other."""
        words = [_plain(text[slice(*parse.offsets[index])]) for index in span]
        subwords = self._tokenizer(words, add_special_tokens=False)["input_ids"]
        return [(index, word) for index, word, ids in zip(span, words, subwords, strict=True) if word and ids]

    def _pieces(self, words: list[tuple[int, str]], parse: Parse) -> Iterator[_Input]:
        """One input, or several if the words are more than the model takes."""
        if not words:
            return
        indices = [index for index, _ in words]
        spaces = [parse.offsets[left][1] < parse.offsets[right][0] for left, right in pairwise(indices)]
        piece = _Input(indices, [word for _, word in words], [*spaces, False])
        line = "".join(word + " " * space for word, space in zip(piece.words, piece.space_after, strict=True))
        size = len(self._tokenizer(line, add_special_tokens=False, verbose=False)["input_ids"])
        if max(size, len(words)) <= self._limit:
            yield piece
        elif len(words) > 1:
            cut = _cut(piece.words)
            yield from self._pieces(words[:cut], parse)
            yield from self._pieces(words[cut:], parse)

    def _phrases(self, piece: _Input, tree: Any) -> Iterator[Constituent]:
        for start, end, label in zip(tree.starts, tree.ends, tree.labels, strict=True):
            # A chain of phrases over the same words has one label, such as S::VP. A bare word has none.
            for name in filter(None, self._chart.decoder.label_from_index[label].split("::")):
                yield Constituent(piece.indices[start], piece.indices[end - 1] + 1, name)


def _plain(word: str) -> str:
    visible = "".join(c for c in word[:_MAX_WORD_LENGTH] if unicodedata.category(c) not in ("Cc", "Cf", "Cs"))
    return visible.translate(_PLAIN).strip()


def _cut(words: Sequence[str]) -> int:
    """Where to halve two or more words: after the pause nearest the middle, if the middle half has one."""
    middle = len(words) // 2
    places = range(len(words) // 4 + 1, len(words) - len(words) // 4)
    pauses = (place for place in places if words[place - 1] in _PAUSES)
    return min(pauses, key=lambda place: abs(place - middle), default=middle)


def _sentences(parse: Parse) -> Iterator[range]:
    """Each run of words under one root. Without arcs, the text is one sentence."""
    roots = [word if head < 0 else head for word, head in enumerate(parse.heads)] or [0] * len(parse.offsets)
    # Each round doubles how far up the tree a word has looked.
    for _ in range(len(roots).bit_length()):
        roots = [roots[root] for root in roots]
    for _, run in groupby(range(len(roots)), key=roots.__getitem__):
        words = list(run)
        yield range(words[0], words[-1] + 1)
