"""One text-aspect pair for each aspect."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...core import Segment
from ...text.parsers import NO_PARSER
from ..base import AbsaProcessor, Pass, ProcessorSettings
from ..base.tokenization import tokenize


@dataclass(frozen=True, kw_only=True)
class PairSettings(ProcessorSettings):
    parser: str = NO_PARSER

    def __post_init__(self) -> None:
        # Accepted so that one script can serve every architecture, but nothing here reads a parse.
        object.__setattr__(self, "parser", NO_PARSER)


class PairProcessor(AbsaProcessor):
    settings_class = PairSettings

    def prepare(self, segments: Sequence[Segment]) -> Sequence[Segment]:
        return segments

    def encode(self, segments: Sequence[Segment], *, targets: bool = False) -> list[list[Pass]]:
        aspects = list(self.per_aspect(segments))
        encoded = tokenize(
            self.tokenizer,
            [segments[row].text for row, _, _ in aspects],
            pairs=[term for _, _, term in aspects],
            max_tokens=self.max_tokens,
        )
        passes: list[list[Pass]] = [[] for _ in segments]
        for (row, place, _), fields in zip(aspects, encoded, strict=True):
            passes[row].append(Pass(fields, segments[row], slots={segments[row].aspect_ids[place]: 0}))
        return passes
