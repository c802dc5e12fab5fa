"""A graph as arcs over its words, with one band for each relation if there are few."""

import unicodedata
from collections.abc import Iterator, Sequence
from html import escape
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from ...core import Graph, Span

_COLOURS = ("#0072b2", "#b34700", "#007a5a", "#8a3f8f")
_FOR, _AGAINST = "#56b4e9", "#e69f00"
_LEGEND = (
    (_FOR, "The word speaks for the label: hiding it lowers the label's log-odds by the number."),
    (_AGAINST, "The word speaks against the label."),
    ("#999", "Arcs show the graph. Their weights come from the syntax, and do not say what decided."),
)
_LEVEL = 19
_MARGIN = 16
_STYLE = (
    ".absa text{font:14px sans-serif;fill:#1a1a1a;text-anchor:middle}"
    ".absa .small{font-size:11px;paint-order:stroke;stroke:#fff;stroke-width:4px}"
    ".absa .title{font-size:12px;font-weight:bold;text-anchor:start}.absa .anchor{font-weight:bold}"
    ".absa .legend{font-size:12px;text-anchor:start}"
)


class Panel(NamedTuple):
    text: str
    words: Sequence[Span]
    graph: Graph
    entries: Sequence[dict[str, Any]]
    effects: Sequence[Sequence[float]] = ()
    """For each entry and each word, how far the label's log-odds fall when that word is hidden."""


class _Arc(NamedTuple):
    source: int
    target: int
    caption: str
    is_directed: bool


def draw(panels: Sequence[Panel]) -> str:
    shapes: list[str] = []
    for line, (colour, meaning) in enumerate(_LEGEND):
        shapes.append(f'<rect x="{_MARGIN}" y="{10 + 18 * line}" width="12" height="12" fill="{colour}"/>')
        shapes.append(_text(meaning, _MARGIN + 18, 20 + 18 * line, "legend"))
    top, width = 18.0 * len(_LEGEND) + 10, 0.0
    for panel in panels:
        words = [panel.text[start:end] for start, end in panel.words]
        borders = list(accumulate((max(_width(word) + 18, 62) for word in words), initial=_MARGIN))
        centres = [(left + right) / 2 for left, right in pairwise(borders)]
        for entry, effects in zip(panel.entries, panel.effects, strict=False):
            title = f"words that decided “{entry['aspect']}”: {entry['label']}"
            shapes += [_text(title, _MARGIN, top + 22, "title"), *_shaded(words, effects, borders, top + 32)]
            top += 74
        for number, (title, arcs) in enumerate(_bands(panel.graph)):
            colour = _COLOURS[number % len(_COLOURS)]
            levels = _levels(arcs)
            shapes.append(_text(title, _MARGIN, top + 22, "title"))
            top += 46 + _LEVEL * max(levels, default=0)
            shapes += _arcs(arcs, levels, centres, top, colour)
            top += 18
            for index, word in enumerate(words):
                shapes.append(_text(word, centres[index], top, "anchor" * (index in panel.graph.anchors)))
            top += 8
        taken = 0.0
        for entry in sorted(panel.entries, key=lambda entry: entry["start"]):
            own = [
                index for index, (a, b) in enumerate(panel.words) if a < entry["end"] and entry["start"] < b
            ]
            left, right = borders[own[0]] + 4, borders[own[-1] + 1] - 4
            shapes.append(f'<path d="M{left:g} {top:g}H{right:g}" stroke="#1a1a1a" stroke-width="2"/>')
            caption = f"{entry['label']} {entry['score']:.2f}"
            middle, reach = (left + right) / 2, 0.4 * _width(caption)
            is_crowded = middle - reach < taken
            taken = taken if is_crowded else middle + reach
            shapes.append(_text(caption, middle, top + 15 + 14 * is_crowded, "small"))
        top, width = top + 44, max(width, borders[-1] + _MARGIN, 560)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" class="absa" width="{width:g}" height="{top:g}" '
            f'viewBox="0 0 {width:g} {top:g}" role="img">',
            f"<title>{_plain(panels[0].text)}</title><style>{_STYLE}</style>",
            '<rect width="100%" height="100%" fill="#fff"/>',
            *shapes,
            "</svg>",
        ]
    )


def _shaded(
    words: Sequence[str], effects: Sequence[float], borders: Sequence[float], top: float
) -> Iterator[str]:
    strongest = max(1.0, *map(abs, effects))
    for word, effect, (left, right) in zip(words, effects, pairwise(borders), strict=True):
        fill = f'fill="{_FOR if effect > 0 else _AGAINST}" fill-opacity="{abs(effect) / strongest:.2f}"'
        yield f'<rect x="{left + 2:g}" y="{top:g}" width="{right - left - 4:g}" height="22" rx="4" {fill}/>'
        yield _text(word, (left + right) / 2, top + 16, "")
        yield _text(f"{effect:+.1f}" * (abs(effect) >= strongest / 10), (left + right) / 2, top + 36, "small")


def _bands(graph: Graph) -> list[tuple[str, list[_Arc]]]:
    """Edges that run both ways are drawn once, with both weights."""
    weights = dict(
        zip(zip(graph.relations, graph.sources, graph.targets, strict=True), graph.weights, strict=True)
    )
    if not weights:
        return [("no edges", [])]
    if any((relation, target, source) not in weights for relation, source, target in weights):
        arcs = [_Arc(s, t, f"{relation} {weight:.3g}", True) for (relation, s, t), weight in weights.items()]
        return [("arcs from head to dependent, with their weights", arcs)]
    bands: dict[str, list[_Arc]] = {}
    for (relation, left, right), weight in weights.items():
        if left < right:
            caption = f"{weights[relation, right, left]:.3g} | {weight:.3g}"
            bands.setdefault(relation, []).append(_Arc(left, right, caption, False))
    return [
        (f"{relation} (weight into the left word | into the right)", arcs) for relation, arcs in bands.items()
    ]


def _levels(arcs: Sequence[_Arc]) -> list[int]:
    """Each arc's height: above every shorter arc that shares a gap with it."""
    levels = [0] * len(arcs)
    heights: dict[int, int] = {}
    for index in sorted(range(len(arcs)), key=lambda i: abs(arcs[i].source - arcs[i].target)):
        gaps = range(*sorted(arcs[index][:2]))
        levels[index] = max(heights.get(gap, 0) for gap in gaps) + 1
        heights |= dict.fromkeys(gaps, levels[index])
    return levels


def _arcs(
    arcs: Sequence[_Arc], levels: list[int], centres: list[float], base: float, colour: str
) -> Iterator[str]:
    captions = []
    for arc, level in zip(arcs, levels, strict=True):
        inwards = max(14 - 2 * level, 2) * (1 if arc.source < arc.target else -1)
        start, end, height = (
            centres[arc.source] + inwards,
            centres[arc.target] - inwards,
            base - _LEVEL * level,
        )
        head = "m-3 -6l3 6l3 -6" * arc.is_directed
        route = f"M{start:g} {base:g}V{height:g}H{end:g}V{base:g}{head}"
        yield f'<path d="{route}" fill="none" stroke="{colour}"/>'
        captions.append(_text(arc.caption, (start + end) / 2, height - 3, "small"))
    yield from captions


def _text(content: str, x: float, y: float, kind: str) -> str:
    return f'<text x="{x:g}" y="{y:g}" class="{kind}">{_plain(content)}</text>'


def _plain(text: str) -> str:
    """XML cannot hold control characters, even escaped."""
    return escape("".join(" " if unicodedata.category(c) in {"Cc", "Cn"} else c for c in text))


def _width(word: str) -> float:
    return sum(14 if unicodedata.east_asian_width(character) in "WF" else 8.5 for character in word)
