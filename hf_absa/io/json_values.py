"""Stream the values of a JSON Lines file or a JSON array, each with its line.

The streaming is ours because ijson refuses NaN, long integers and a pasted tab, which exports hold.
"""

import json
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from ..core import AbsaError
from ..core.limits import MAX_NESTING, MAX_RECORD_CHARACTERS
from .text import first_lines, read_lines

_BETWEEN_VALUES = re.compile(r"[\s,]*")
_DECODER = json.JSONDecoder(strict=False)
_TOO_DEEP = f"the JSON is nested too deeply. The limit is {MAX_NESTING} levels"


def parse_json(text: str, start: int | None = None) -> Any:
    """The value of a whole text or, given `start`, the one that begins there and the place of its end."""
    try:
        result = _DECODER.decode(text) if start is None else _DECODER.raw_decode(text, start)
    except RecursionError:
        raise AbsaError(_TOO_DEEP) from None
    level = [result if start is None else result[0]]
    for _ in range(MAX_NESTING + 1):
        if not (nested := [item for item in level if isinstance(item, dict | list)]):
            return result
        level = [inner for item in nested for inner in (item.values() if isinstance(item, dict) else item)]
    raise AbsaError(_TOO_DEEP)


def json_values(path: Path, encoding: str | None) -> Iterator[tuple[int, Any]]:
    """A line of JSON Lines that cannot be read gives its error as its value, since the next one still can."""
    first = "".join(first_lines(path, encoding)[:1])
    goes_on = first.endswith(("{", "[", ",")) and first.count("{") > first.count("}")
    if first.startswith("[") or goes_on:
        yield from _stream(path, encoding)
        return
    for number, line in read_lines(path, encoding):
        try:
            if line.strip():
                yield number, parse_json(line.strip().removesuffix(","))
        except ValueError as error:
            yield number, AbsaError(_cause(error))


def _stream(path: Path, encoding: str | None) -> Iterator[tuple[int, Any]]:
    pieces = (piece for _, piece in read_lines(path, encoding, cut=1 << 12))
    buffer, position, line, wanted = "", 0, 1, 16
    started = in_array = False
    while True:
        start = _BETWEEN_VALUES.match(buffer, position).end()  # type: ignore[union-attr]
        line, position = line + buffer.count("\n", position, start), start
        if buffer.startswith("]" if in_array else "[", start) and (in_array or not started):
            started, in_array, position = True, not in_array, start + 1
            continue
        try:
            value, position = parse_json(buffer, start)
        except ValueError as error:
            rest = buffer[start:]
            if len(rest) > MAX_RECORD_CHARACTERS:
                cause = f"not valid JSON, or a value of over {MAX_RECORD_CHARACTERS:,} characters"
                raise AbsaError(f"{path}, line {line}: {cause}.") from None
            # The value may only be cut off. Doubling what is read keeps the retries linear.
            if isinstance(error, json.JSONDecodeError) and (more := "".join(islice(pieces, wanted))):
                buffer, position, wanted = rest + more, 0, wanted * (2 if len(rest) > len(more) / 2 else 1)
                continue
            if not rest and not in_array:
                return
            line += buffer.count("\n", start, getattr(error, "pos", start))
            cause = _cause(error) if rest else "the file ends before the closing ]"
            raise AbsaError(f"{path}, line {line}: {cause}.") from None
        yield line, value
        started, line = True, line + buffer.count("\n", start, position)


def _cause(error: ValueError) -> str:
    return str(error) if isinstance(error, AbsaError) else f"not valid JSON ({getattr(error, 'msg', error)})"
