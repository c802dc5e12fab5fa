"""YORO's inputs: one pass for each segment, however many aspects it has."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from transformers import PreTrainedTokenizerBase

from ...core import Example, Graph, Parse, Segment, Span
from ...text.alignment import gap_depths
from ...text.lexicon import SIDES, Lexicon, load_lexicon
from ...text.parsers.projection import project_constituents
from ...text.words import find_words, split_words
from ..base import AbsaProcessor, Pass, ProcessorSettings
from ..base.configuration import check_choice
from ..base.processing import added_setting
from ..base.tokenization import span_array, tokenize
from ..heads import HEADS
from ..heads.spans import distinct_spans
from .edges import anchor_spans, build_graphs, to_fields, to_graphs
from .graph import RELATIONS, GraphRules, Star


@dataclass(frozen=True, kw_only=True)
class YoroSettings(ProcessorSettings):
    """
    Args:
        lexicon: `default`, `hu-liu`, `none` or a folder of word lists.
        relations: the kinds of edge to build.
        distance_weights: weigh edges by syntactic distance.
        opinion_edges: an opinion word links to its `nearest` anchor, or marks its `existing` edges.
        pseudo_aspects: give a lone aspect company. Models with an extraction or syntax head have none.
    """

    lexicon: str = "default"
    relations: tuple[str, ...] = RELATIONS
    distance_weights: bool = True
    opinion_edges: str = added_setting("nearest")
    pseudo_aspects: bool = True

    def __post_init__(self) -> None:
        check_choice("opinion_edges", self.opinion_edges, ("nearest", "existing"))
        for relation in self.relations:
            check_choice("each of relations", relation, RELATIONS)
        object.__setattr__(self, "relations", tuple(name for name in RELATIONS if name in self.relations))


class YoroProcessor(AbsaProcessor):
    settings_class = YoroSettings
    padding: ClassVar = {"anchors": -1}

    def __init__(
        self,
        tokenizer: PreTrainedTokenizerBase | None = None,
        max_tokens: int = 510,
        *,
        lexicon_words: Lexicon | None = None,
        **settings: Any,
    ) -> None:
        super().__init__(tokenizer, max_tokens, **settings)
        self.lexicon = load_lexicon(str(self.settings.lexicon)) if lexicon_words is None else lexicon_words
        # The words are saved with the processor, so a folder's path would only leak.
        self.settings = replace(self.settings, lexicon=Path(self.settings.lexicon).name)

    @property
    def needs_parser(self) -> bool:
        return super().needs_parser and "syntax" not in self.heads

    @property
    def rules(self) -> GraphRules:
        return GraphRules(
            self.settings.relations, self.settings.distance_weights, self.settings.opinion_edges
        )

    def graph_settings(self) -> dict[str, Any]:
        digest = hashlib.sha256(json.dumps(sorted(self.lexicon)).encode()).hexdigest()
        return super().graph_settings() | {"lexicon_digest": digest[:16]}

    def segment(self, example: Example) -> list[Segment]:
        if (parse := example.parse) and parse.heads and not parse.constituents:
            phrases = project_constituents(parse.heads, parse.relations)
            example = replace(example, parse=replace(parse, constituents=phrases))
        return super().segment(example)

    def accepts(self, parse: Parse) -> bool:
        return bool(parse.constituents)

    def prepare(self, segments: Sequence[Segment]) -> Sequence[Segment]:
        return segments if "syntax" in self.heads else super().prepare(segments)

    def build_graphs(self, segments: Sequence[Segment]) -> list[tuple[Graph, ...]]:
        scored = [(item, item.parse) for item in segments if item.aspects and item.parse]
        graphs = iter(
            build_graphs(
                [parse for _, parse in scored],
                [anchor_spans(parse.offsets, item.aspects)[0] for item, parse in scored],
                [self._in_lexicon(item.text, parse.offsets) for item, parse in scored],
                rules=self.rules,
                pseudo_aspects=self.settings.pseudo_aspects,
            )
        )
        return [(next(graphs),) if item.aspects else () for item in segments]

    def graph_used(self, item: Pass, details: Mapping[str, Any]) -> Graph:
        return to_graphs(Star(*(details[name] for name in Star._fields)))[0]

    def encode(self, segments: Sequence[Segment], *, targets: bool = False) -> list[list[Pass]]:
        words = {
            row: found
            for row, item in enumerate(segments)
            if (item.aspects or self.heads) and (found := self._words(item))
        }
        texts = [segments[row].text for row in words]
        encoded = tokenize(self.tokenizer, texts, list(words.values()), max_tokens=self.max_tokens)
        passes: list[list[Pass]] = [[] for _ in segments]
        for row, fields in zip(words, encoded, strict=True):
            passes[row].append(self._pass(segments[row], words[row], fields, targets))
        return passes

    def pad(self, passes: Sequence[Pass]) -> dict[str, Any]:
        return super().pad(passes) | ({"rules": self.rules} if self.heads else {})

    def _words(self, segment: Segment) -> Sequence[Span]:
        """The heads work on words found by rule, which are the same with and without a parser."""
        if segment.parse is None or self.heads:
            return split_words(find_words(segment.text), segment.aspects)
        return segment.parse.offsets

    def _in_lexicon(self, text: str, words: Sequence[Span]) -> list[bool]:
        return [text[start:end].lower() in self.lexicon for start, end in words]

    def _pass(self, segment: Segment, words: Sequence[Span], fields: dict[str, Any], targets: bool) -> Pass:
        spans, slots = (distinct_spans if "spans" in self.heads else anchor_spans)(words, segment.aspects)
        fields["spans"] = span_array(spans)
        if not self.heads:
            fields |= to_fields(segment.graphs[0], len(words))
        else:
            fields["in_lexicon"] = np.array(self._in_lexicon(segment.text, words))
            if segment.parse is not None and "syntax" not in self.heads:
                fields["depths"] = np.array(gap_depths(segment.parse, words), np.float32)
        item = Pass(fields, segment, words, dict(zip(segment.aspect_ids, slots, strict=True)))
        for head in HEADS if targets else ():
            if (head.is_standard or head.name in self.heads) and (
                own := head.targets(item, self.lexicon)
            ) is not None:
                fields[f"{head.name}_targets"] = own
        return item

    def to_dict(self) -> dict[str, Any]:
        lists = {
            side: "\n".join(sorted(w for w, found in self.lexicon.items() if found == side)) for side in SIDES
        }
        heads = {f"{head.name}_head": head.name in self.heads for head in HEADS if not head.is_standard}
        return super().to_dict() | {"heads": heads, "lexicon_words": lists}

    @classmethod
    def restore(cls, saved: dict[str, Any], settings: dict[str, Any]) -> Self:
        words = {word: side for side, lines in saved["lexicon_words"].items() for word in lines.splitlines()}
        is_kept = settings["lexicon"] == saved["settings"]["lexicon"]
        processor = cls(
            saved["tokenizer"], saved["max_tokens"], lexicon_words=words if is_kept else None, **settings
        )
        processor.heads = frozenset(name.removesuffix("_head") for name, on in saved["heads"].items() if on)
        return processor
