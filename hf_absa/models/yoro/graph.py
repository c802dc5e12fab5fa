"""YORO's graph, built for a whole batch with array operations.

Every edge has an anchor at one end, so a graph is two `[anchors, words]` matrices per relation.
The tree arrives as gap depths (see `text.alignment.gap_depths`), from a parser or from the syntax head.
"""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor

from ..base.modeling import within
from ..trees import FAR, TIE, nearest_anchors, root_depth, shared_depths

RELATIONS = ("aspect-specific", "inter-aspect", "globally-shared", "opinion-word")


@dataclass(frozen=True)
class GraphRules:
    relations: tuple[str, ...] = RELATIONS
    distance_weights: bool = True
    opinion_edges: str = "nearest"


class Star(NamedTuple):
    anchors: Tensor
    """`[passes, slots]`, each anchor's word, or -1."""
    to_anchors: Tensor
    """`[passes, relations, slots, words]`, the weight from each word to each anchor."""
    to_words: Tensor
    """The same shape: the weight from each anchor to each word that is not an anchor."""


def aspect_phrases(shared: Tensor, inside: Tensor, words: Tensor, root: Tensor) -> Tensor:
    """Each aspect's largest constituent below the root that touches no other aspect.

    Args:
        shared: `[passes, slots, words]`, from each anchor.
        inside: `[passes, slots, words]`, the aspects' own words.
        words: `[passes, words]`, false at padding.
        root: `[passes, 1]`, the least depth.
    """
    others = inside.sum(1, keepdim=True) > inside
    too_high = torch.where(others, shared, root[..., None]).amax(-1, keepdim=True) + TIE
    holds_aspect = torch.where(inside, shared, FAR).amin(-1, keepdim=True) > too_high
    return inside | ((shared > too_high) & holds_aspect & words[:, None] & inside.any(-1, keepdim=True))


def build_star(
    depths: Tensor,
    words: Tensor,
    spans: Tensor,
    in_lexicon: Tensor,
    rules: GraphRules,
    phrases: Tensor | None = None,
) -> Star:
    """
    Args:
        depths: `[passes, words]`.
        words: `[passes, words]`, false at padding.
        spans: `[passes, slots, 2]`, the aspects' words. No two start together; unused slots are empty.
        in_lexicon: `[passes, words]`.
        phrases: `[passes, slots, 2]`, where not empty, a phrase that is already decided.
    """
    length = depths.shape[1]
    used = spans[..., 1] > spans[..., 0]
    anchors, origins = torch.where(used, spans[..., 0], -1), spans[..., 0]
    inside = within(spans, length)
    shared, root = shared_depths(depths, origins), root_depth(depths, words)
    phrase = aspect_phrases(shared, inside, words, root)
    if phrases is not None:
        phrase = torch.where(phrases[..., 1:] > 0, within(phrases, length), phrase)

    itself = anchors[..., None] == torch.arange(length, device=depths.device)  # [passes, slots, words]
    is_anchor = itself.any(1, keepdim=True)
    opinion_words = in_lexicon[:, None] & ~inside.any(1, keepdim=True)
    in_no_phrase = ~phrase.any(1, keepdim=True).expand_as(phrase)
    is_nearest = rules.opinion_edges == "nearest"
    hearers = nearest_anchors(shared, anchors, TIE)[1] if is_nearest else phrase | in_no_phrase
    linked = torch.stack([phrase, is_anchor.expand_as(phrase), in_no_phrase, opinion_words & hearers], dim=1)
    switched_on = torch.tensor([name in rules.relations for name in RELATIONS], device=depths.device)
    linked &= (used[..., None] & words[:, None] & ~itself)[:, None] & switched_on[:, None, None]
    # Where one aspect holds another's anchor, the link runs both ways.
    one_hot = itself.to(depths.dtype)
    linked[:, 0] |= (one_hot @ linked[:, 0].to(depths.dtype).mT @ one_hot) > 0

    if not rules.distance_weights:
        weights = linked.to(depths.dtype)
        return Star(anchors, weights, weights * ~is_anchor[:, None])
    gaps = torch.where(torch.nn.functional.pad(words[:, 1:], (0, 1)), depths, root)
    deepest = torch.maximum(gaps, torch.cat([root, gaps[:, :-1]], dim=1))  # [passes, words]

    def weigh(receiver: Tensor) -> Tensor:
        """1 + p, where p = 1 - SD / (max SD + 1)."""
        return (2 - (receiver - shared) / (receiver - root[..., None] + 1))[:, None] * linked

    return Star(
        anchors, weigh(deepest.gather(1, origins)[..., None]), weigh(deepest[:, None]) * ~is_anchor[:, None]
    )


def over_tokens(star: Star, word_tokens: Tensor, length: int) -> Star:
    """The same graph between `length` tokens, each with its word's edges.

    Every token of an anchor gets a slot. The first tokens keep their words' slots, and the rest follow.

    Args:
        word_tokens: `[passes, words, 2]`, each word's range of tokens.
    """
    ranges = word_tokens.gather(1, star.anchors.clamp(min=0)[..., None].expand(-1, -1, 2))
    first, after = (ranges * (star.anchors >= 0)[..., None]).unbind(-1)  # [passes, slots]
    pieces = max(int((after - first).max()), 1)
    tokens = torch.cat([first + piece for piece in range(pieces)], dim=1)  # [passes, pieces * slots]
    used = tokens < after.repeat(1, pieces)
    spread = within(word_tokens, length).to(star.to_anchors)[:, None]  # [passes, 1, words, tokens]
    to_anchors, to_words = (
        (matrix @ spread).repeat(1, 1, pieces, 1) * used[:, None, :, None] for matrix in star[1:]
    )
    return Star(torch.where(used, tokens, -1), to_anchors, to_words)
