"""Stream the records of a JSON Lines file or a JSON array, each with its line."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..core import AbsaError
from .limits import MAX_RECORD_CHARACTERS
from .records import BadRow
from .text import open_text, read_lines

_CHUNK = 1 << 16
_BETWEEN_RECORDS = re.compile(r"[\s,]*")
# People paste tabs and line breaks into strings.
_DECODER = json.JSONDecoder(strict=False)


def json_layout(path: Path, encoding: str | None) -> str:
    """Tell "jsonl", a record on each line, from "json"."""
    with open_text(path, encoding) as stream:
        head = stream.read(_CHUNK).lstrip()
    first_line = head.splitlines()[0].strip() if head else ""
    spans_lines = first_line.endswith(("{", "[", ",")) and not first_line.endswith("},")
    return "json" if head.startswith("[") or spans_lines else "jsonl"


def json_values(path: Path, encoding: str | None) -> Iterator[tuple[int, Any]]:
    """A line of JSON Lines that cannot be read gives a `BadRow`, since the next one still can."""
    if json_layout(path, encoding) == "json":
        yield from _stream_values(path, encoding)
        return
    for number, line in read_lines(path, encoding):
        if line.strip():
            try:
                yield number, _DECODER.decode(line.strip().removesuffix(","))
            except (ValueError, RecursionError) as error:
                yield number, BadRow(number, _cause(error))


def _stream_values(path: Path, encoding: str | None) -> Iterator[tuple[int, Any]]:
    with open_text(path, encoding) as stream:
        buffer, position, line = "", 0, 1
        started = in_array = False
        while True:
            start = _BETWEEN_RECORDS.match(buffer, position).end()  # type: ignore[union-attr]
            line += buffer.count("\n", position, start)
            position = start
            mark = buffer[position : position + 1]
            if (mark == "[" and not started) or (mark == "]" and in_array):
                started, in_array, position = True, mark == "[", position + 1
                continue
            try:
                value, end = _DECODER.raw_decode(buffer, position)
            except (ValueError, RecursionError) as error:
                # The record may only be cut off. Doubling the buffer keeps the retries linear.
                rest = buffer[position:]
                may_go_on = isinstance(error, json.JSONDecodeError) and len(rest) <= MAX_RECORD_CHARACTERS
                if may_go_on and (more := stream.read(max(_CHUNK, len(rest)))):
                    buffer, position = rest + more, 0
                    continue
                if not rest and not in_array:
                    return
                line += buffer.count("\n", position, getattr(error, "pos", position))
                cause = _cause(error) if rest else "the file ends before the closing ]"
                if len(rest) > MAX_RECORD_CHARACTERS:
                    cause += f", or a record longer than {MAX_RECORD_CHARACTERS:,} characters"
                raise AbsaError(f"{path}, line {line}: {cause}.") from None
            yield line, value
            line += buffer.count("\n", position, end)
            started, position = True, end


def _cause(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "the JSON is nested too deeply"
    return f"not valid JSON ({getattr(error, 'msg', error)})"
