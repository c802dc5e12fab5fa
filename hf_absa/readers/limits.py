"""Sizes past which input is refused. All lie far above real use."""

MAX_FILE_BYTES = 2 * 1024**3
"""A training file, or a workbook once unpacked. Both are held in memory, at least in part."""

MAX_TEXT_CHARACTERS = 1_000_000

MAX_RECORD_CHARACTERS = 64_000_000
"""One line, or one JSON record."""

MAX_XML_DEPTH = 100

MAX_LABELS = 1_000

MAX_ASPECTS_PER_TEXT = 10_000
