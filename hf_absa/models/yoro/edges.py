"""YORO's graph as edge lists, from a parse and back to matrices."""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from ...core import Constituent, Graph, Parse, Span
from ...text.alignment import gap_depths
from ...text.words import word_span
from .graph import RELATIONS, GraphRules, Star, build_star

_RELATION_IDS = {name: index for index, name in enumerate(RELATIONS)}
_CELLS_AT_ONCE = 200_000


def anchor_spans(words: Sequence[Span], aspects: Sequence[Span]) -> tuple[list[Span], list[int]]:
    """The distinct nodes' words, left to right, and each aspect's node.

    Aspects that begin with the same word have the same anchor, so they are one node.
    """
    spans = [word_span(words, aspect) for aspect in aspects]
    ends = dict(sorted(spans))
    slots = {start: slot for slot, start in enumerate(ends)}
    return list(ends.items()), [slots[start] for start, _ in spans]


def pseudo_phrases(parse: Parse, aspect: Span) -> list[Constituent]:
    """A lone aspect's phrase, then the other phrases of its label, top-down."""
    below_root = [phrase for phrase in parse.constituents if phrase.end - phrase.start < len(parse.offsets)]
    taken = [phrase for phrase in below_root if phrase.start <= aspect[0] and aspect[1] <= phrase.end][:1]
    for phrase in below_root if taken else ():
        if phrase.label == taken[0].label and all(phrase.end <= a or b <= phrase.start for a, b, _ in taken):
            taken.append(phrase)
    return taken


def build_graphs(
    parses: Sequence[Parse],
    aspects: Sequence[Sequence[Span]],
    in_lexicon: Sequence[Sequence[bool]],
    *,
    rules: GraphRules,
    pseudo_aspects: bool,
) -> list[Graph]:
    """One graph for each parse. The aspects are word spans, as `anchor_spans` gives them."""
    spans, phrases = [list(row) for row in aspects], [[(0, 0)] * len(row) for row in aspects]
    for row, parse in enumerate(parses):
        if pseudo_aspects and len(spans[row]) == 1 and (taken := pseudo_phrases(parse, spans[row][0])):
            spans[row] += [(phrase.start, phrase.start + 1) for phrase in taken[1:]]
            phrases[row] = [(phrase.start, phrase.end) for phrase in taken]
    cells = max(map(len, spans), default=1) * max(map(len, in_lexicon), default=1)
    step = max(_CELLS_AT_ONCE // cells, 1)
    graphs = []
    for rows in (slice(start, start + step) for start in range(0, len(parses), step)):
        star = build_star(
            _padded([gap_depths(parse) for parse in parses[rows]]).float(),
            _padded([[True] * len(row) for row in in_lexicon[rows]]),
            _padded(spans[rows]),
            _padded(in_lexicon[rows]),
            rules,
            _padded(phrases[rows]),
        )
        graphs += to_graphs(star)
    return graphs


def _padded(rows: Sequence[Sequence[object]]) -> torch.Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True)


def to_graphs(star: Star) -> list[Graph]:
    graphs = []
    for anchors, to_anchors, to_words in zip(*(part.cpu().numpy() for part in star), strict=True):
        inward, outward = to_anchors.nonzero(), to_words.nonzero()  # relation, slot, word
        graphs.append(
            Graph(
                anchors=tuple(anchors[anchors >= 0].tolist()),
                sources=(*inward[2].tolist(), *anchors[outward[1]].tolist()),
                targets=(*anchors[inward[1]].tolist(), *outward[2].tolist()),
                relations=tuple([RELATIONS[index] for index in (*inward[0].tolist(), *outward[0].tolist())]),
                weights=(*to_anchors[inward].tolist(), *to_words[outward].tolist()),
            )
        )
    return graphs


def to_fields(graph: Graph, length: int) -> dict[str, np.ndarray]:
    """One pass of a `Star`."""
    anchors, sources, targets = (
        np.array(part, np.int64) for part in (graph.anchors, graph.sources, graph.targets)
    )
    slots = np.full(length, -1)
    slots[anchors] = np.arange(len(anchors))
    is_outward = slots[targets] < 0
    matrices = np.zeros((2, len(RELATIONS), len(anchors), length), np.float32)
    matrices[
        is_outward.astype(np.int64),
        np.array([_RELATION_IDS[name] for name in graph.relations], np.int64),
        slots[np.where(is_outward, sources, targets)],
        np.where(is_outward, targets, sources),
    ] = graph.weights
    return {"anchors": anchors, "to_anchors": matrices[0], "to_words": matrices[1]}
