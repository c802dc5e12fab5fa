"""JSON Lines: one record for each input row, with its results under "aspects"."""

import json
import math
from typing import Any

from ..destination import Destination
from ..layout import Layout
from ..results import Result
from .base import Writer, cell_text, encode

# Some readers end a line at these, although JSON lets them stand in a string.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


class JsonLinesWriter(Writer):
    def __init__(self, output: Destination, layout: Layout) -> None:
        super().__init__(output, layout)
        # Programs read these keys, so here it is the input's column that gives way.
        self._added = ["aspects"] if layout.options.min_score is None else ["aspects", "unsure"]
        self._keys = []
        for name in layout.unique_columns:
            if name in self._added:
                while name in layout.unique_columns:
                    name = f"input_{name}"
            self._keys.append(name)

    def write(self, results: list[Result]) -> None:
        for result in results:
            record = dict(zip(self._keys, map(_finite, result.review.values), strict=True))
            record.update(zip(self._added, (result.aspects, result.unsure), strict=False))
            line = json.dumps(record, ensure_ascii=False, default=cell_text)
            self.output.stream.write(encode(line.translate(_LINE_BREAKS) + "\n"))


def _finite(value: Any) -> Any:
    """JSON has no NaN and no infinity."""
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    return [_finite(item) for item in value] if isinstance(value, list | tuple) else value
