import csv
import io

import openpyxl
import pandas as pd
import pytest
from datasets import Dataset

from hf_absa.core import AbsaError, Aspect, Example
from hf_absa.data.formats.sources import read_source
from hf_absa.io.tables import open_table

FIRST = 'The crème was rich, the "señor" tacos; cold'
HEADER = ["text", "aspect", "label", "start", "end"]
ROWS = [
    [FIRST, "crème", "good", 4, 9],
    ["Slow\nwaiter", "waiter", "bad", 5, 11],
    [FIRST, "tacos", "bad", 32, 37],
]
EXPECTED = [
    Example(FIRST, (Aspect(4, 9, "good"), Aspect(32, 37, "bad"))),
    Example("Slow\nwaiter", (Aspect(5, 11, "bad"),)),
]
LAYOUTS = {
    "plain": [HEADER, *ROWS],
    "other names": [["Sentence", "Aspect Term", " POLARITY", "From", "TO"], *ROWS],
    "a survey's names": [["Comments", *HEADER[1:]], *ROWS],
    "a title that could name a column": [["Customer feedback"], [], HEADER, *ROWS],
    "title": [["Reviews, March"], [], HEADER, *ROWS],
    "blank rows": [HEADER, ROWS[0], [], [""] * 5, *ROWS[1:], []],
    "repeated header": [HEADER, ROWS[0], HEADER, *ROWS[1:]],
    "no offsets": [row[:3] for row in (HEADER, *ROWS)],
    "other order": [row[::-1] for row in (HEADER, *ROWS)],
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("layout", LAYOUTS)
def test_delimited(read, layout, separator, encoding):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows(LAYOUTS[layout])
    assert read(stream.getvalue().encode(encoding)).examples == EXPECTED


@pytest.mark.parametrize("layout", LAYOUTS)
def test_workbook_with_a_cover_sheet(read, layout):
    book = openpyxl.Workbook()
    book.active.append(["About this file"])
    sheet = book.create_sheet("Labels")
    for row in LAYOUTS[layout]:
        sheet.append(row)
    book.save(stream := io.BytesIO())
    assert read(stream.getvalue()).examples == EXPECTED
    with pytest.raises(AbsaError, match=r"no sheet 'May'.*Labels"):
        read(stream.getvalue(), sheet="May")


def test_frame_dataset_and_parquet(read):
    frame = pd.DataFrame(ROWS, columns=HEADER).astype({"start": float})
    assert read_source(frame).examples == EXPECTED
    assert read_source(Dataset.from_pandas(frame).class_encode_column("label")).examples == EXPECTED
    assert read(frame.to_parquet()).examples == EXPECTED


def test_options_name_columns_separator_and_encoding(terms):
    content = "отзыв~text~тон\nЧай остыл~чай~плохо\n".encode("cp1251")
    options = {"text_column": "отзыв", "aspect_column": "text", "label_column": "тон"}
    assert terms(content, encoding="cp1251", separator="~", **options) == [
        ("Чай остыл", [("Чай", 0, "плохо")])
    ]


def test_a_row_with_no_aspect_keeps_its_text(terms):
    assert terms("text,term,label\nWe left,,\n") == [("We left", [])]


def test_cells_that_pandas_takes_for_missing_stay_text(terms):
    assert terms("text,term,label\nNA,NA,None\n") == [("NA", [("NA", 0, "None")])]


def test_a_table_may_quote_other_formats(terms):
    assert terms("text,term,label\n$T$ tea ####[],tea,good\n") == [("$T$ tea ####[]", [("tea", 4, "good")])]


def test_rows_know_the_line_on_which_they_start(tmp_path):
    path = tmp_path / "reviews.csv"
    path.write_text('Title\nid,text\n1,"two\nlines"\n2\n')
    assert list(open_table(path, wanted=["text"]).rows()) == [(3, ["1", "two\nlines"]), (5, ["2", ""])]
