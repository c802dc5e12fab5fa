"""What every head gives, and what the heads of one batch share."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from torch import Tensor, nn

from ...text.lexicon import Lexicon
from ..base import AbsaOutput, Pass
from ..losses import Term, cross_entropy


@dataclass
class Reading:
    """One batch on its way through a model. Heads read it, and add to it."""

    fields: dict[str, Any]
    """The processor's fields, the pipeline's switches, and what earlier heads found."""
    words: Tensor
    """`[passes, words]`, false at padding."""
    links: Callable[[Tensor], Tensor]
    """From any spans `[passes, slots, 2]` to their links' strength to each word, `[passes, slots, words]`."""
    heads: frozenset[str]
    """The names of the model's heads."""
    encoded: Tensor
    """`[passes, words, hidden]`, the encoder's states."""
    word_tokens: Tensor
    """`[passes, words, 2]`, each word's range of tokens."""
    output: dict[str, Any] = field(default_factory=lambda: {"terms": {}, "details": {}})
    """The fields of the model's `AbsaOutput`."""


class Head:
    """A head's weights are the model's `NAME_head`, and its loss weighs the config's `NAME_weight`, or 1."""

    name: str
    after_graph = False
    """Whether it reads the words' states after the graph layers, and not the encoder's."""
    is_standard = False
    """A model with any other head finds its words by rule, and builds its graph inside `forward`."""
    serves: tuple[str, ...] = ()
    """The heads that cannot do without it, and so bring it with them."""

    def is_on(self, config: Any) -> bool:
        named = any(name in config.heads for name in (self.name, *self.serves))
        return named or getattr(config, f"{self.name}_head", False)

    def build(self, hidden_size: int) -> nn.Module:
        """From `[passes, words, hidden]` to one tensor, its scores, unless the head has its own `run`."""
        raise NotImplementedError

    def targets(self, item: Pass, lexicon: Lexicon) -> np.ndarray | None:
        """For training, with -100 where there is nothing to learn."""
        return None

    def loss(self, scores: Tensor, targets: Tensor) -> Term:
        return cross_entropy(scores, targets)

    def is_asked(self, reading: Reading) -> bool:
        """Whether this batch needs it decoded."""
        return True

    def decode(self, scores: Tensor, reading: Reading, config: Any) -> None:
        reading.output["details"][self.name] = scores

    def entries(
        self, output: AbsaOutput, passes: Sequence[Pass]
    ) -> Iterator[tuple[int, int, dict[str, Any]]]:
        """Keys for the pipeline's entries, each after its pass and its slot."""
        return iter(())

    def is_needed(self, reading: Reading) -> bool:
        return self.is_asked(reading) or f"{self.name}_targets" in reading.fields

    def run(self, model: Any, states: Tensor, reading: Reading) -> None:
        scores = getattr(model, f"{self.name}_head")(states)
        if (targets := reading.fields.get(f"{self.name}_targets")) is not None:
            weight = getattr(model.config, f"{self.name}_weight", 1.0)
            reading.output["terms"][self.name] = self.loss(scores, targets)._replace(weight=weight)
        if self.is_asked(reading):
            self.decode(scores, reading, model.config)
