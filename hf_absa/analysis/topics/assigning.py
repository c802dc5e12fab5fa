"""Give each result its theme, going only by what a topics file holds."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from ...core import Result, Theme, Topics, theme_kind
from ...text.mentions import fold
from ...text.stems import stems_of
from .grouping import centre_of, linked_groups
from .quotes import is_verdict
from .settings import DEFAULTS, ThemeSettings
from .space import Embedder, PointSpace, unit

_EXAMPLES_THAT_SUFFICE = 3
_NEAR_CENTRES = 0.8
_ANOTHER_POINT = 1.2
"""The distance from which wordings of one theme are separate targets."""


@dataclass(frozen=True)
class _Target:
    """Wordings of one theme that are alike. A theme that a person has merged from two has two targets."""

    theme: Theme
    topic: str
    mean: np.ndarray
    """Its product with a result's vector is the result's average cosine with the wordings."""
    stems: dict[str, float]
    """How much the wordings use each. The squares add up to 1."""
    takes_verdicts: bool
    """For a theme that someone wrote, such as "Bad service"."""


class ThemeAssigner:
    """A result gets the theme of its kind whose wordings are most like its quote, unless all are unlike."""

    def __init__(
        self, model: Embedder | PointSpace, topics: Topics, settings: ThemeSettings = DEFAULTS
    ) -> None:
        self._pinned = topics.pinned
        self._settings = settings
        self._targets: list[_Target] = []
        if not topics.themes:
            return
        self._space = model if isinstance(model, PointSpace) else PointSpace(model)
        for topic in topics.listed:
            for theme in topic.themes:
                self._targets += self._targets_of(theme, topic.name)
        self._means = np.stack([target.mean for target in self._targets]).astype(np.float64)
        self._kinds = np.array([target.theme.kind for target in self._targets])
        self._topics = np.array([target.topic for target in self._targets])
        self._takes_verdicts = np.array([target.takes_verdicts for target in self._targets])

    def _targets_of(self, theme: Theme, topic: str) -> list[_Target]:
        wordings = list(theme.examples)
        # With enough examples the name is only a heading, so renaming a theme moves no count.
        if len(wordings) < _EXAMPLES_THAT_SUFFICE:
            wordings.append(theme.name)
        # Each theme is embedded by itself. An int8 model's vectors vary with the rest of their batch.
        vectors, specificity = self._space.embed(wordings)
        targets = []
        for group in linked_groups(vectors, self._space.cosine(_ANOTHER_POINT)):
            is_vague = bool(specificity[group].mean() < self._settings.specificity)
            uses = Counter(stem for row in group for stem in stems_of(wordings[row]))
            length = math.hypot(*uses.values())
            stems = {stem: count / length for stem, count in uses.items()}
            targets.append(_Target(theme, topic, vectors[group].mean(axis=0), stems, is_vague))
        return targets

    def assign(self, results: Sequence[Result]) -> list[Result]:
        """The results without their vectors. One that gets a theme also gets the theme's topic."""
        assigned = []
        for _, alike in groupby(results, lambda result: (result.quote, result.span, result.opinions)):
            same = list(alike)
            # Per opinion, one opinion has a result in each topic that fits. Moving them would make them one.
            may_move = len({result.topic for result in same}) == 1
            assigned += [replace(self._assigned(result, may_move), theme_vector=None) for result in same]
        return assigned

    def covers(self, kind: str, vectors: np.ndarray) -> bool:
        """Whether these quotes, each of which missed every theme, together make the point of one."""
        if not self._targets:
            return False
        cosines = unit(self._means[self._kinds == kind]) @ centre_of(vectors)
        return bool((cosines >= _NEAR_CENTRES).any())

    def _assigned(self, result: Result, may_move: bool) -> Result:
        kind = theme_kind(result)
        if not self._targets or kind is None or result.theme_vector is None:
            return result
        allowed = self._kinds == kind
        if is_verdict(result, self._settings):
            allowed &= self._takes_verdicts
        if not may_move or fold(result.aspect or "") in self._pinned:
            allowed &= self._topics == result.topic
        vector = self._space.centred([result.theme_vector])[0]
        cosines = self._means @ vector
        distances = np.where(allowed, self._space.distances(cosines), np.inf)
        stems = sorted(stems_of(result.quote.text)) if result.quote else []
        for row in np.flatnonzero(distances <= self._settings.joining + self._settings.shared_words):
            shared = sum(self._targets[row].stems.get(stem, 0) for stem in stems)
            distances[row] -= self._settings.shared_words * shared / math.sqrt(len(stems) or 1)
        best = int(distances.argmin())
        if distances[best] > self._settings.joining:
            return result
        target = self._targets[best]
        if target.topic != result.topic:
            result = replace(result, topic=target.topic, topic_score=round(float(cosines[best]), 4))
        return replace(result, theme=target.theme.name)
