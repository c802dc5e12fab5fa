"""What every writer does."""

import base64
import json
from abc import ABC, abstractmethod
from collections.abc import Iterator
from datetime import date, time
from typing import Any

from ..destination import Destination
from ..layout import Layout
from ..results import Result


class Writer(ABC):
    def __init__(self, output: Destination, layout: Layout) -> None:
        self.output, self.layout = output, layout

    @abstractmethod
    def write(self, results: list[Result]) -> None: ...

    def finish(self) -> None:  # noqa: B027
        """Write what follows the last row."""

    def abandon(self) -> None:  # noqa: B027
        """Let go of what is held, after a failure."""

    def rows(self, results: list[Result]) -> Iterator[list[Any]]:
        for result in results:
            for cells in self.layout.cells(result):
                yield [*result.review.values, *cells]


def cell_text(value: Any) -> str:
    """A value of any type, where the format has only text for it."""
    if value is None:
        return ""
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=cell_text)
    if isinstance(value, date | time):
        return value.isoformat()
    return base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)


def encode(text: str) -> bytes:
    """Half of an emoji, which JSON can hold and UTF-8 cannot, is written as its JSON escape."""
    return text.encode(errors="backslashreplace")
