"""What every parser offers."""

from collections.abc import Sequence
from typing import Protocol

from ...core import Parse


class Parser(Protocol):
    def parse(self, texts: Sequence[str]) -> list[Parse]:
        """One parse for each text, in order. A blank text has no words."""
