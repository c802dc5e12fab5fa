"""Read a sheet back, however it was sorted, added to or saved."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from os import PathLike
from typing import Any

from ...core import AbsaError, Aspect
from ...io.cells import as_text, is_blank, shorten, whole_number
from ...io.files import File, listed_files, plain_file
from ...io.tables import Table, column_key, open_table
from ...text.mentions import fold
from .records import CHOSEN, COLUMNS, RANDOM, SAVED, Question, Sheet, SheetReview, unpack
from .results import RESULT_COLUMNS, Cells, Results, check_stray_cells, is_yes

READING = ["encoding", "separator", "format", "sheet"]
"""The keywords that say how to open a file."""
_MOST_FAULTS = 10


def is_sheet(source: Any, **reading: Any) -> bool:
    """Of a table or a file. A sheet that has lost a column is still one, and is refused when read."""
    if isinstance(source, Table):
        names = set(map(column_key, source.columns))
        return {"review", "wrong", "checked"} <= names or {"review", column_key(SAVED)} <= names
    with suppress(AbsaError):
        if isinstance(source, str | PathLike):
            with plain_file(source) as (path, _):
                return is_sheet(open_table(path, COLUMNS, **reading))
    return False


def read_sheets(files: File | Sequence[File], **reading: Any) -> Sheet:
    """Several as one. Of a review that was checked twice, the later file's holds."""
    sheets = []
    for file in listed_files(files):
        with plain_file(file) as (path, name):
            sheets.append(open_sheet(replace(open_table(path, COLUMNS, **reading), name=name)))
    if not sheets:
        raise AbsaError("Name a sheet that hf-absa sample wrote.")
    earlier: list[SheetReview] = []
    for sheet in sheets:
        texts = {review.text for review in sheet.checked}
        earlier = [*(review for review in earlier if review.text not in texts), *sheet.checked]
    return Sheet(
        " and ".join(sheet.name for sheet in sheets),
        _joined([sheet.question for sheet in sheets]),
        earlier,
        [review for sheet in sheets for review in sheet.unchecked],
        [f"{sheet.name}: {note}" for sheet in sheets for note in sheet.notes],
    )


def _joined(questions: Sequence[Question]) -> Question:
    return replace(
        questions[-1],
        topics={name: about for question in questions for name, about in question.topics.items()},
        implicit=any(question.implicit for question in questions),
    )


class _Faults(dict[int, str]):
    """By row. They are told together, so that one visit to the sheet mends them all."""

    @contextmanager
    def at(self, line: int) -> Iterator[None]:
        try:
            yield
        except AbsaError as error:
            self.setdefault(line, str(error).removesuffix("."))

    def refuse(self, name: str) -> None:
        lines = [f"{name}, row {line}: {cause}." for line, cause in sorted(self.items())]
        if lines:
            more = [f"And {len(lines) - _MOST_FAULTS:,} more rows."] * (len(lines) > _MOST_FAULTS)
            raise AbsaError("\n".join([*lines[:_MOST_FAULTS], *more]))


def open_sheet(table: Table) -> Sheet:
    faults = _Faults()
    groups = _by_review(list(_cells(table, faults)), faults)
    opened = {}
    for number, rows in groups.items():
        with faults.at(next((row.line for row in rows if row[SAVED]), rows[0].line)):
            opened[number] = _open_review(number, rows)
    if not opened:
        faults.refuse(table.name)
        raise AbsaError(f"{table.name} holds no review.")
    results = Results(_joined([question for _, question in opened.values()]))
    if results.question.topics and table.find_column("topic") is None:
        raise _lacks(table, "topic")

    checked, unchecked, edited = [], [], []
    for number, (review, _) in opened.items():
        marks, truth = [], list[Aspect]()
        for row in groups[number]:
            with faults.at(row.line):
                marks.append(is_yes(row, "checked"))
        if not any(marks):
            unchecked.append(review)
            edited += [groups[number][0].line] * results.is_edited(review, groups[number])
            continue
        for row in groups[number]:
            with faults.at(row.line):
                check_stray_cells(review, row)
        for row, answer in results.answers_behind(review, groups[number]):
            with faults.at(row.line):
                truth += [] if is_yes(row, "wrong") else [results.read(review, row, answer, truth)]
        checked.append(replace(review, truth=results.in_order(truth)))
    faults.refuse(table.name)
    if not checked:
        raise AbsaError(
            f"None of the {len(unchecked):,} reviews in {table.name} is checked. "
            "Put yes under checked beside each one that you have read, and save the file."
        )
    notes = [f"Reviews that are not checked, left out: {len(unchecked):,}."] * bool(unchecked)
    notes += [note for note in table.notes if "--sheet" in note]  # The rows above the header are our own.
    if edited:
        rows_named = ", ".join(map(str, edited[:_MOST_FAULTS])) + " and more" * (len(edited) > _MOST_FAULTS)
        notes.append(f"Some of those have edits: the reviews from row {rows_named}. They count once checked.")
    return Sheet(table.name, results.question, checked, unchecked, [*notes, *results.notes])


def _lacks(table: Table, name: str) -> AbsaError:
    if not is_sheet(table):
        return AbsaError(f"{table.name} is not a sheet that hf-absa sample wrote.")
    hint = " It is hidden, so copy or save the whole sheet." * (name == SAVED)
    return AbsaError(f"{table.name} has lost its column {name!r}.{hint}")


def _cells(table: Table, faults: _Faults) -> Iterator[Cells]:
    places, keys = {name: table.find_column(name) for name in COLUMNS}, [*map(column_key, table.columns)]
    for name, at in places.items():
        if at is None and name != "topic":
            raise _lacks(table, name)
        if keys.count(column_key(name)) > 1:
            raise AbsaError(f"{table.name} has several columns named {name!r}. Rename the added one.")
    for line, values in table.read_rows():
        with faults.at(line):
            if not all(map(is_blank, values)) and [*map(str, values)] != table.columns:
                values = table.fit(values)
                row = Cells(
                    {n: (at is not None and as_text(values[at], n)) or "" for n, at in places.items()}
                )
                row.line = line
                yield row


def _by_review(rows: list[Cells], faults: _Faults) -> dict[int, list[Cells]]:
    """A new row with no number belongs to the review above it, unless sorting may have moved it."""
    groups: dict[int, list[Cells]] = defaultdict(list)
    numbers = [row["review"] for row in rows if row["review"]]
    firsts = [row for row in rows if row["review"]]
    starts = [row for at, row in enumerate(firsts) if not at or numbers[at] != numbers[at - 1]]
    is_in_order = len(starts) == len(set(numbers)) and all(row[SAVED] for row in starts)
    above = None
    for row in rows:
        with faults.at(row.line):
            if row["review"]:
                above = whole_number(row["review"], "review")
            elif not any(row[name] for name in (*RESULT_COLUMNS, "checked", SAVED)):
                continue  # A note of the user's own.
            # Sorting puts blank cells last.
            elif not is_in_order or above is None or row.line > firsts[-1].line:
                raise AbsaError("it is unclear which review this row is about. Put its number under review")
            groups[above or 0].append(row)
    return groups


def _open_review(number: int, rows: list[Cells]) -> tuple[SheetReview, Question]:
    heads = {row[SAVED]: row for row in reversed(rows) if row[SAVED]}
    if len(heads) != 1:
        raise AbsaError(
            f"two different reviews have the number {number}. Give one of them another, in each of its rows"
            if heads
            else f"no row holds the whole text of review {number}. Mend the number, or bring that row back"
        )
    [(cell, head)] = heads.items()
    if (part := fold(head["part"])) not in (RANDOM, CHOSEN):
        raise AbsaError(f"expected {RANDOM} or {CHOSEN} under part, found {shorten(head['part'])}")
    review, question = unpack(cell, number)
    return replace(review, is_random=part == RANDOM), question
