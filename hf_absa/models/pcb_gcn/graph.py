"""The aspect-rooted dependency tree, and its progressive enhancement."""

from collections.abc import Sequence
from itertools import pairwise

from ...core import Graph, Parse, Span

TURNED = "r#"
NEXT_SENTENCE = "sentence"


def join_sentences(heads: Sequence[int], relations: Sequence[str]) -> tuple[list[int], list[str]]:
    """One tree, in which each sentence's root hangs from the root of the sentence before."""
    joined, labels = list(heads), list(relations)
    roots = [word for word, head in enumerate(heads) if head < 0]
    for earlier, later in pairwise(roots):
        joined[later], labels[later] = earlier, NEXT_SENTENCE
    return joined, labels


def reroot(heads: Sequence[int], relations: Sequence[str], aspect: Span) -> tuple[list[int], list[str]]:
    """Root a tree at the aspect's head word, turning and marking the arcs on the way to the old root.

    The head word is the aspect's word that is nearest the old root, and the last of several such.
    """
    paths = [_path_to_root(heads, word) for word in reversed(range(*aspect))]
    path = min(paths, key=len)
    new_heads, new_relations = list(heads), list(relations)
    new_heads[path[0]], new_relations[path[0]] = -1, "root"
    for lower, upper in pairwise(path):
        new_heads[upper], new_relations[upper] = lower, TURNED + relations[lower]
    return new_heads, new_relations


def _path_to_root(heads: Sequence[int], word: int) -> list[int]:
    path = [word]
    while heads[path[-1]] >= 0 and len(path) <= len(heads):
        path.append(heads[path[-1]])
    return path


def enhancement(heads: Sequence[int], aspect: Span, *, constant: float | None = None) -> list[float]:
    """The diagonal of C: 2 - d / n for a word that shares an arc with the aspect, and 1 elsewhere.

    Args:
        constant: AW-α's α, which replaces 2 - d / n.
    """
    start, end = aspect
    weights = [1.0] * len(heads)
    for dependent, head in enumerate(heads):
        if head >= 0 and (start <= head < end) != (start <= dependent < end):
            word = dependent if start <= head < end else head
            distance = start - word if word < start else word - end + 1
            weights[word] = 2 - distance / len(heads) if constant is None else constant
    return weights


def build_graph(parse: Parse, aspect: Span, *, constant: float | None = None, outer: bool = True) -> Graph:
    """A' = C A C as arcs from head to dependent. The aspect is a span of words.

    Args:
        outer: also lift the arcs one step further out. Without it, only the aspect's own are weighted.
    """
    heads, relations = reroot(*join_sentences(parse.heads, parse.relations), aspect)
    scale = enhancement(heads, aspect, constant=constant)
    dependents = [word for word, head in enumerate(heads) if head >= 0]
    is_lifted = [outer or any(w in range(*aspect) for w in (word, head)) for word, head in enumerate(heads)]
    return Graph(
        anchors=(heads.index(-1),),
        sources=tuple(heads[word] for word in dependents),
        targets=tuple(dependents),
        relations=tuple(relations[word] for word in dependents),
        weights=tuple(scale[heads[word]] * scale[word] if is_lifted[word] else 1.0 for word in dependents),
    )
