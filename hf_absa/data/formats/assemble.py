"""From a reader's records to examples, with a count of all that is left out or merged."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from ...core import AbsaError, Aspect, Example, Parse, Span
from ...core.limits import MAX_ASPECTS_PER_TEXT, MAX_TEXT_CHARACTERS
from ...text.locate import Mention, locate
from ...text.mentions import is_word_edge
from .details import detailed_aspects, is_detailed, place, with_what_is_marked
from .labels import CONFLICT, label_key
from .records import BadRow, Found, LeftOut, Record
from .utf16 import in_characters


@dataclass
class Reading:
    """The examples of one source, with labels as it spells them."""

    name: str
    examples: list[Example] = field(default_factory=list)
    skipped: list[BadRow] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    """What else was left out or merged, by its description."""
    cut_lines: list[int] = field(default_factory=list)
    """The line of each span that starts or ends inside a word."""
    label_lines: dict[str, int] = field(default_factory=dict)
    """The line on which each label first stands."""
    declared_labels: tuple[str, ...] = ()
    """The names of the source's ClassLabel, if it has one."""
    signed: bool = False
    """The format itself says that -1, 0 and 1 are polarities."""
    remarks: Sequence[str] = ()
    """How its file was read."""

    def notes(self) -> list[str]:
        notes = [*self.remarks, *(f"{what}: {count:,}." for what, count in self.counts.items() if count)]
        if self.cut_lines:
            notes.append(
                f"Spans that start or end inside a word, kept: {len(self.cut_lines):,}. "
                f"The first is at line {self.cut_lines[0]}."
            )
        if self.skipped:
            lines = ", ".join(str(row.line) for row in self.skipped[:20])
            more = " and more" if len(self.skipped) > 20 else ""
            notes.append(
                f"Bad rows or aspects skipped: {len(self.skipped):,}, at line {lines}{more}. "
                f"The first: {self.skipped[0].cause}."
            )
        return notes


@dataclass(slots=True)
class _Draft:
    text: str
    parse: Parse | None
    merge_repeats: bool
    marks_all: bool
    stated: tuple[frozenset[str], tuple[str, ...]] | None
    found: list[tuple[Mention, list[Span]]] = field(default_factory=list)
    size: int = 0
    is_kept: bool = False


def assemble(
    name: str,
    records: Iterable[Found],
    *,
    skip_bad_rows: bool = False,
    marks_all: bool = True,
    details: bool = False,
) -> Reading:
    """With `details`, each opinion is an aspect of its own, with its topic, and need not name its subject."""
    reading, records = Reading(name), list(records)
    details = details or is_detailed([record for record in records if isinstance(record, Record)])

    def reject(line: int, cause: str) -> None:
        if not skip_bad_rows:
            raise AbsaError(
                f"{name}, line {line}: {cause}. To skip and count such rows, use --skip_bad_rows."
            )
        reading.skipped.append(BadRow(line, cause))

    drafts: list[_Draft] = []
    by_text: dict[str, _Draft] = {}
    for record in in_characters(records, reading.counts):
        if isinstance(record, LeftOut):
            reading.counts[f"{record.kind}, left out"] += 1
            continue
        if isinstance(record, BadRow):
            reject(*record)
            continue
        if cause := _fault(record):
            reject(record.line, cause)
            continue
        listed = record.mentions
        kept = (*listed, *record.lone_topics) if details else [m for m in listed if not m.is_unnamed]
        record = replace(record, mentions=tuple(kept))
        draft = by_text.get(record.text) if record.partial else None
        draft = draft or _Draft(
            record.text, record.parse, record.merge_repeats, marks_all and record.marks_all, record.stated
        )
        draft.parse = draft.parse or record.parse
        for mention in record.mentions:
            try:
                if details:
                    mention, spans = place(record.text, mention, reading.counts)
                else:
                    spans = locate(record.text, mention)
            except AbsaError as error:
                reject(mention.line or record.line, str(error))
                draft.marks_all = False
                continue
            # With no term to compare, this is the only sign that the text changed under its offsets.
            if spans and not mention.term and not all(is_word_edge(record.text, edge) for edge in spans[0]):
                reading.cut_lines.append(record.line)
            draft.size += 1 if details else len(spans)
            if draft.size > MAX_ASPECTS_PER_TEXT:
                raise AbsaError(
                    f"{name}, line {record.line}: over {MAX_ASPECTS_PER_TEXT:,} aspects in one text."
                )
            draft.found.append((mention, spans))
            if mention.label is not None:
                reading.label_lines.setdefault(mention.label, mention.line or record.line)
        reading.counts["Opinions with no target in the text (NULL), left out"] += (
            0 if details else len(listed) - len(kept)
        )
        if record.partial and not (listed or record.merge_repeats):
            reading.counts["Rows with a text and no aspect, kept"] += 1
        # A skipped row must not turn into a text that has no aspect.
        if not draft.is_kept and (draft.found or not record.mentions):
            draft.is_kept = True
            drafts.append(draft)
        if record.partial:
            by_text[record.text] = draft
    for draft in drafts:
        aspects = detailed_aspects(draft.found) if details else _aspects(draft, reading.counts)
        reading.examples.append(
            Example(draft.text, aspects, draft.parse, frozenset(["aspects"] * draft.marks_all))
        )
    if details:
        reading.examples = with_what_is_marked(reading.examples, [draft.stated for draft in drafts])
    return reading


def _fault(record: Record) -> str | None:
    if len(record.text) > MAX_TEXT_CHARACTERS:
        return f"the text is longer than {MAX_TEXT_CHARACTERS:,} characters"
    written = [
        record.text,
        *(f"{mention.label}{mention.group}{mention.topic}" for mention in record.mentions),
    ]
    try:
        "".join(written).encode()
    except UnicodeEncodeError:
        return "the text holds half of a surrogate pair, which is not a character"
    return None


def _aspects(draft: _Draft, counts: Counter[str]) -> tuple[Aspect, ...]:
    """A term listed as often as it is mentioned takes its mentions in turn; otherwise it stands for all."""
    listed = Counter(tuple(spans) for _, spans in draft.found if len(spans) > 1)
    turn: Counter[tuple[Span, ...]] = Counter()
    repeats: dict[tuple[Span, str | None, int], list[Mention]] = defaultdict(list)
    for number, (mention, spans) in enumerate(draft.found):
        if len(spans) > 1:
            key = tuple(spans)
            if listed[key] == len(spans):
                counts["Repeated terms without offsets, matched to their mentions in order"] += 1
                spans = [spans[turn[key]]]
                turn[key] += 1
            else:
                counts["Terms without offsets that stand for several mentions"] += 1
        # A row that points at one place is one labelled aspect, even if another row points there too.
        own_row = not draft.merge_repeats and (mention.start is not None or mention.ordinal is not None)
        for span in spans:
            repeats[span, mention.group, number if own_row else -1].append(mention)
    aspects = []
    for (span, group, _), mentions in repeats.items():
        counts["Repeats of a span, merged into one aspect"] += len(mentions) - 1
        labels = [mention.label for mention in mentions if mention.label]
        label = CONFLICT if len(set(map(label_key, labels))) > 1 else next(iter(labels), None)
        aspects.append(Aspect(*span, label, group))
    return tuple(aspects)
