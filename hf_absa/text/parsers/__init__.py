"""From text to words, dependency arcs and constituents."""

from collections.abc import Sequence
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Protocol

from ...core import Parse

DEFAULT_PARSER = "en_core_web_sm"
NO_PARSER = "none"


class Parser(Protocol):
    def parse(self, texts: Sequence[str]) -> list[Parse]:
        """One parse for each text, in order. A blank text has no words."""


def load_parser(name: str) -> Parser:
    """A spaCy pipeline's name or folder, `benepar_en3`, `benepar:NAME_OR_FOLDER` or `none`."""
    return _load(name, parser_version(name))


def parser_version(name: str) -> str:
    """A string that changes when the parser behind a name does. It loads nothing."""
    folder = Path(name.removeprefix("benepar:"))
    if folder.is_dir():
        return str(max((file.stat().st_mtime_ns for file in folder.rglob("*")), default=0))
    return _package_version(name)


@cache
def _package_version(name: str) -> str:
    try:
        return metadata.version(name)
    except (metadata.PackageNotFoundError, ValueError):
        return ""


@cache
def _load(name: str, version: str) -> Parser:
    # Imported here because spaCy and benepar take seconds to import.
    if name == NO_PARSER:
        from .flat import FlatParser

        return FlatParser()
    if name.startswith(("benepar_", "benepar:")):
        from .benepar import BeneparParser

        return BeneparParser(name.removeprefix("benepar:"), load_parser(DEFAULT_PARSER))
    from .spacy import SpacyParser

    return SpacyParser(name)
