"""Three lines for each aspect: the text with $T$ in its place, the term, and the label."""

from collections.abc import Iterator
from pathlib import Path

from ...core import AbsaError
from ...core.limits import MAX_TEXT_CHARACTERS
from ...io.cells import shorten
from ...io.text import read_lines
from ...text.locate import Mention
from .records import Found, Record, attempt

MARKER = "$T$"


def read_marked(path: Path, encoding: str | None) -> Iterator[Found]:
    """A line with a marker starts a record, so one lost line spoils no other record."""
    start = 0
    lines: list[str] = []
    for number, raw in read_lines(path, encoding):
        if not (line := raw.strip()):
            continue
        if lines and (MARKER in line or len(lines) == 3):
            yield attempt(start, _record, lines)
            lines = []
        if not lines:
            start = number
        lines.append(line)
    if lines:
        yield attempt(start, _record, lines)


def _record(line: int, lines: list[str]) -> Record:
    if MARKER not in lines[0]:
        raise AbsaError(f"expected a text with {MARKER}, found {shorten(lines[0])}")
    if len(lines) != 3:
        raise AbsaError(
            f"expected a term and a label on the two lines below the text, found {len(lines) - 1}"
        )
    template, term, label = lines
    if template.count(MARKER) * len(term) > MAX_TEXT_CHARACTERS:
        raise AbsaError(f"the text is longer than {MAX_TEXT_CHARACTERS:,} characters")
    start = template.index(MARKER)
    mention = Mention(term, start, start + len(term), label)
    return Record(line, template.replace(MARKER, term), (mention,), partial=True)
