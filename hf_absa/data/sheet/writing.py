"""A sheet as a workbook with drop-down lists, or as CSV."""

import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ...io.destination import Destination, open_destination, writing
from ...io.files import File
from ...io.writers.excel import MAX_CELL_CHARACTERS, new_workbook, write_text
from ...io.writers.lines import csv_writer
from .records import CHOSEN, COLUMNS, NOWHERE, RANDOM, SAVED, SPARE, Question, SheetReview, pack

_ADVICE = (
    "Each review has its whole text, then a row for each of the model's results, then a spare row.",
    "1. Change any cell that is mistaken. If a whole result should not be there, put yes under wrong.",
    "2. Add what was missed in the spare row, or in new rows with the review's number. Copy an aspect or an "
    "opinion from the review, or leave it empty.",
    "3. Put yes under checked beside the review, even if all was right. Only checked reviews count, so work "
    "from the top and stop when you like.",
)
_WIDTHS = {"review": 9, "checked": 10, "text": 80, "aspect": 20, "opinion": 26, "topic": 20, "label": 11}
_ROOM_FOR_NEW_ROWS = 2000
_HIGHEST_ROW = 409


def fits_in_sheet(review: SheetReview, question: Question) -> bool:
    return len(review.text) <= MAX_CELL_CHARACTERS >= len(pack(review, question))


def save_sheet(reviews: Sequence[SheetReview], question: Question, output: File) -> None:
    columns = [name for name in COLUMNS if name != "topic" or question.topics]
    rows = [row for review in reviews for row in _rows(review, question)]
    with open_destination(output) as destination, writing(destination.name):
        if Path(output).suffix.lower() == ".xlsx":
            _save_workbook(destination, columns, rows, question)
            return
        choices = [f"Labels: {', '.join(question.labels)}."]
        choices += [f"Topics: {', '.join(question.topics)}."] * bool(question.topics)
        with csv_writer(destination.stream, [_ADVICE[0]]) as write:
            write([[line] for line in (*_ADVICE[1:], *choices)])
            write([[], columns, *([row.get(name) for name in columns] for row in rows)])


def _rows(review: SheetReview, question: Question) -> Iterator[dict[str, Any]]:
    number = {"review": review.number}
    part = RANDOM if review.is_random else CHOSEN
    yield number | {"text": review.words((0, len(review.text))), "part": part, SAVED: pack(review, question)}
    for answer, sentence in zip(review.answers, review.sentences(), strict=True):
        words = {
            "text": sentence or NOWHERE,
            "aspect": review.term(answer),
            "opinion": review.words(*answer.opinions),
        }
        yield number | words | {"topic": answer.topic, "label": answer.label}
    yield number | {"text": SPARE}


def _height(row: dict[str, Any]) -> int:
    """In points. LibreOffice does not fit a row to its text when it opens the file."""
    lines = max(
        len(textwrap.wrap(str(row.get(name) or "-"), width + width // 10)) for name, width in _WIDTHS.items()
    )
    return min(15 * lines + 2, _HIGHEST_ROW)


def _save_workbook(
    destination: Destination, columns: list[str], rows: list[dict[str, Any]], question: Question
) -> None:
    book = new_workbook(destination)
    page, lists = book.add_worksheet("Check"), book.add_worksheet("Choices")
    lists.hide()

    def style(**look: Any) -> Any:
        # As text, "1/2" stays out of the calendar and "=" out of the formulas.
        return book.add_format({"text_wrap": True, "valign": "top", "num_format": "@"} | look)

    whole = {"bg_color": "#E8EEF7", "top": 1}
    plain, heading, faint = style(), style(**whole), style(font_color="#666666", indent=1)
    to_fill, clipped = style(**whole | {"bg_color": "#FFF2CC"}), style(text_wrap=False)
    top = len(_ADVICE) + 1
    for line, advice in enumerate(_ADVICE):
        page.write_string(line, 0, advice, clipped)
    for at, name in enumerate(columns):
        page.set_column(at, at, _WIDTHS.get(name, 9), plain, {"hidden": name == SAVED})
        page.write_string(top, at, name, style(bold=True, bottom=2, text_wrap=False))
    for line, row in enumerate(rows, top + 1):
        page.set_row(line, _height(row))
        for at, name in enumerate(columns):
            look = {"checked": to_fill, SAVED: clipped}.get(name, heading) if SAVED in row else plain
            if name == "review":
                page.write_number(line, at, row[name], look)
            else:
                write_text(
                    page, line, at, row.get(name) or "", faint if (name, look) == ("text", plain) else look
                )

    last = top + len(rows) + _ROOM_FOR_NEW_ROWS
    choices = {"label": question.labels, "topic": [*question.topics], "checked": ["yes"], "wrong": ["yes"]}
    for at, name in enumerate(columns):
        if choices.get(name):
            # A list in the rule itself could hold neither a comma nor more than 255 characters.
            for line, choice in enumerate(choices[name]):
                write_text(lists, line, at, choice)
            letter = chr(ord("A") + at)
            source = f"=Choices!${letter}$1:${letter}${len(choices[name])}"
            rule = {"validate": "list", "source": source, "show_error": name == "label"}
            page.data_validation(top + 1, at, last, at, rule)
    struck = book.add_format({"font_strikeout": True, "font_color": "#999999"})
    wrong = columns.index("wrong")
    is_wrong = {"type": "formula", "criteria": f'=${chr(ord("A") + wrong)}{top + 2}="yes"', "format": struck}
    page.conditional_format(top + 1, columns.index("text"), last, wrong - 1, is_wrong)
    page.freeze_panes(top + 1, 0)
    page.autofilter(top, 0, top + len(rows), len(columns) - 1)
    book.close()
