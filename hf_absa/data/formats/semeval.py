"""The XML of SemEval 2014, 2015 and 2016, and of MAMS."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from itertools import groupby
from pathlib import Path
from typing import Any

from lxml import etree

from ...core import AbsaError
from ...core.limits import MAX_NESTING
from ...io.cells import as_text
from ...io.text import read_lines
from ...text.locate import Mention, read_mention
from .records import BadRow, Found, Record, attempt

_OPINIONS = ("aspectterm", "opinion")


def read_semeval(path: Path, encoding: str | None) -> Iterator[Found]:
    return (found for _, found in _sentences(path, encoding))


def read_whole_reviews(path: Path, encoding: str | None) -> Iterator[Found]:
    for _, group in groupby(_sentences(path, encoding), key=lambda pair: pair[0]):
        found = [item for _, item in group]
        yield from (item for item in found if not isinstance(item, Record))
        if records := [item for item in found if isinstance(item, Record)]:
            yield reduce(_joined, records)


def _joined(first: Record, second: Record) -> Record:
    shift = len(first.text) + 1
    moved = (
        m if m.start is None or m.end is None else replace(m, start=m.start + shift, end=m.end + shift)
        for m in second.mentions
    )
    return replace(
        first,
        text=f"{first.text} {second.text}",
        mentions=(*first.mentions, *moved),
        lone_topics=first.lone_topics + second.lone_topics,
    )


def _sentences(path: Path, encoding: str | None) -> Iterator[tuple[int, Found]]:
    """Each sentence, after the number of its review. One outside any <Review> is a review by itself."""
    review = 0
    parser = etree.XMLPullParser(("start", "end"), encoding="utf-8", resolve_entities=False, huge_tree=True)
    inside: list[str] = []
    lines: dict[Any, int] = {}
    try:
        for line, piece in read_lines(path, encoding, cut=1 << 16):
            # Blank lines before the declaration are not XML, but editors leave them.
            parser.feed((piece if inside else piece.lstrip()).encode())
            for event, element in parser.read_events():
                if event == "start":
                    _check_opening(element, inside, path, line)
                    review += "review" not in inside
                    inside.append(element.tag.lower())
                    lines[element] = line
                elif (tag := inside.pop()) == "sentence":
                    yield review, attempt(lines[element], _record, element, lines)
                    lines.clear()
                    element.clear()
                elif tag in _OPINIONS and "sentence" not in inside:
                    yield review, BadRow(line, "the opinion stands outside any <sentence>")
        parser.close()
    except etree.XMLSyntaxError as error:
        raise AbsaError(f"{path}, line {line}: not valid XML ({error.msg.partition(', line')[0]}).") from None


def _check_opening(element: Any, inside: list[str], path: Path, line: int) -> None:
    doctype = None if inside else element.getroottree().docinfo.internalDTD
    if doctype is not None and (doctype.system_url or doctype.entities()):
        raise AbsaError(f"{path}, line 1: XML entities are not expanded. Write them out, with no DOCTYPE.")
    if len(inside) >= MAX_NESTING:
        raise AbsaError(f"{path}, line {line}: the XML is nested more than {MAX_NESTING} deep.")
    if element.tag.lower() == "sentence" in inside:
        raise AbsaError(f"{path}, line {line}: a second <sentence> inside one <sentence>.")


def _record(line: int, sentence: Any, lines: dict[Any, int]) -> Record:
    parts = [(part, part.tag.lower()) for part in sentence.iter(etree.Element)]
    texts = ["".join(part.itertext()) for part, tag in parts if tag == "text"]
    if len(texts) != 1:
        raise AbsaError(f"the <sentence> has {'a second' if texts else 'no'} <text>")
    mentions = (_mention(part, lines[part]) for part, tag in parts if tag in _OPINIONS)
    topics = (_mention(part, lines[part]) for part, tag in parts if tag == "aspectcategory")
    return Record(line, texts[0], tuple(mentions), merge_repeats=True, lone_topics=tuple(topics))


def _mention(opinion: Any, line: int) -> Mention:
    values = {key.lower(): value for key, value in opinion.items()}
    label, topic = as_text(values.get("polarity"), "polarity"), as_text(values.get("category"), "category")
    if (term := values.get("term", values.get("target"))) is None or values.get("target") == "NULL":
        return Mention(label=label, topic=topic, is_unnamed=True, line=line)
    return read_mention(term, values.get("from"), values.get("to"), label=label, topic=topic, line=line)
