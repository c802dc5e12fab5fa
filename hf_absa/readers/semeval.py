"""The XML of SemEval 2014, 2015 and 2016, and of MAMS."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NoReturn
from xml.parsers import expat

from ..core import AbsaError
from .limits import MAX_TEXT_CHARACTERS, MAX_XML_DEPTH
from .records import BadRow, Mention, Record, as_text, attempt, whole_number
from .text import open_text

_CHUNK = 1 << 20

Opinion = tuple[int, dict[str, str]]


def read_semeval(path: Path, encoding: str | None) -> Iterator[Record | BadRow]:
    reader = _Sentences(path)
    with open_text(path, encoding) as stream:
        try:
            chunk = stream.read(_CHUNK)
            # Blank lines before the declaration are not XML, but editors leave them.
            reader.lines_skipped = chunk[: len(chunk) - len(chunk.lstrip())].count("\n")
            chunk = chunk.lstrip()
            while chunk:
                reader.parser.Parse(chunk, False)
                yield from reader.take()
                chunk = stream.read(_CHUNK)
            reader.parser.Parse("", True)
        except expat.ExpatError as error:
            reader.refuse(f"not valid XML ({expat.ErrorString(error.code)})")
    yield from reader.take()


class _Sentences:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.lines_skipped = 0
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartDoctypeDeclHandler = self._doctype
        self.parser.StartElementHandler = self._open
        self.parser.EndElementHandler = self._close
        self.parser.CharacterDataHandler = self._characters
        self._tags: list[str] = []
        self._done: list[Record | BadRow] = []
        self._start = 0
        self._text: str | None = None
        self._opinions: list[Opinion] = []

    @property
    def line(self) -> int:
        return self.parser.CurrentLineNumber + self.lines_skipped

    def take(self) -> list[Record | BadRow]:
        done, self._done = self._done, []
        return done

    def refuse(self, cause: str) -> NoReturn:
        raise AbsaError(f"{self.path}, line {self.line}: {cause}.") from None

    def _doctype(self, name: str, system: Any, public: Any, has_declarations: bool) -> None:
        if system or has_declarations:
            self.refuse("XML entities are not expanded. Remove the DOCTYPE and write them out")

    def _open(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.lower()
        if len(self._tags) >= MAX_XML_DEPTH:
            self.refuse(f"the XML is nested more than {MAX_XML_DEPTH} deep")
        if "sentence" not in self._tags:
            if tag == "sentence":
                self._start, self._text, self._opinions = self.line, None, []
            elif tag in ("aspectterm", "opinion"):
                self._done.append(BadRow(self.line, "the opinion stands outside any <sentence>"))
        elif tag == "sentence" or (tag == "text" and self._text is not None):
            self.refuse(f"a second <{tag}> inside one <sentence>")
        elif tag == "text":
            self._text = ""
        elif tag in ("aspectterm", "opinion"):
            self._opinions.append((self.line, {key.lower(): value for key, value in attributes.items()}))
        self._tags.append(tag)

    def _characters(self, data: str) -> None:
        if self._text is not None and "text" in self._tags:
            self._text += data
            if len(self._text) > MAX_TEXT_CHARACTERS:
                self.refuse(f"the text is longer than {MAX_TEXT_CHARACTERS:,} characters")

    def _close(self, tag: str) -> None:
        if self._tags.pop() == "sentence":
            self._done.append(attempt(self._start, _record, self._text, self._opinions))
            self._text = None


def _record(line: int, text: str | None, opinions: list[Opinion]) -> Record:
    if text is None:
        raise AbsaError("the <sentence> has no <text>")
    mentions = []
    for number, values in opinions:
        term = values.get("term", values.get("target"))
        if term is not None and values.get("target") != "NULL":
            start, end = (whole_number(values.get(name), name) for name in ("from", "to"))
            label = as_text(values.get("polarity"), "polarity")
            mentions.append(Mention(as_text(term, "term"), start, end, label, line=number))
    return Record(line, text, tuple(mentions), merge_repeats=True, implicit=len(opinions) - len(mentions))
