"""What comes out: the input's cells as they were, in every format."""

from datetime import datetime

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from hf_absa.analysis import analyze
from hf_absa.core import AbsaError
from hf_absa.io.cells import inert
from hf_absa.io.tables import open_table
from hf_absa.io.writers import excel
from tests.analysis.files import numbered_reviews, parse_jsonl, read_csv, write_csv, write_jsonl

pytestmark = pytest.mark.usefixtures("model")


@pytest.mark.parametrize(
    "text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " \r=1", "- too loud", "＝1", "-1e"]
)
def test_formulas_are_made_inert(text):
    assert inert(text) == f"'{text}"


@pytest.mark.parametrize(
    "text", ["-5", "-1.234,50", "-1e-05", "-12 %", "-$4.50", "+3", "-", "007", "a=b", ""]
)
def test_numbers_and_plain_text_are_left_alone(text):
    assert inert(text) == text


def test_csv_guards_the_header_and_the_results_too(tmp_path):
    source = write_csv(tmp_path / "in.csv", [["=A1", "Score", "text"], ["1", "5", "Good @home"]], ";")
    analyze(source, output=tmp_path / "out.csv", aspects="@home", decimal_comma=True, all_scores=True)
    (row,) = read_csv(tmp_path / "out.csv", ";")
    assert (row["'=A1"], row["Score"], row["aspect"]) == ("1", "5", "'@home")
    assert (row["predicted_score"], row["score_negative"]) == ("0,9123", "0,0438")


@pytest.mark.parametrize(("name", "separator"), [("out.csv", ","), ("out.tsv", "\t")])
def test_tabs_are_kept_only_where_excel_splits_at_them(name, separator, tmp_path):
    source = write_csv(tmp_path / "in.tsv", [["id", "text"], ["007", "Great food"]], "\t")
    analyze(source, output=tmp_path / name)
    assert read_csv(tmp_path / name, separator)[0]["id"] == "007"


def test_xlsx_keeps_types_and_holds_no_formula_or_markup(tmp_path):
    row = {"id": "007", "big": 2**60, "n": -3, "when": datetime(2025, 3, 1, 9), "text": "=1+1 bad app"}
    row |= {"array": "{=A1}", "markup": "<r><t>x</t> & </r>", "link": "https://example.com"}
    analyze([row], output=tmp_path / "out.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active[2]
    assert [cell.value for cell in cells[: len(row)]] == list((row | {"big": str(2**60)}).values())
    assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)


def test_xlsx_refuses_what_it_would_cut_off(tmp_path, model, monkeypatch):
    with pytest.raises(AbsaError, match="line 2: a cell is longer than the 32,767"):
        analyze(["Great food", "a" * 40_000], output=tmp_path / "out.xlsx")
    assert model.seen == []

    monkeypatch.setattr(excel, "MAX_ROWS", 5)
    with pytest.raises(AbsaError, match="Cannot write row 6"):
        analyze(numbered_reviews(tmp_path / "in.csv", 3), output=tmp_path / "out.xlsx")
    assert not (tmp_path / "out.xlsx").exists()


def test_parquet_keeps_its_types(tmp_path):
    table = pa.table(
        {"id": pa.array([7, None], pa.int8()), "tags": [["a"], []], "text": ["Great food", None]}
    )
    pq.write_table(table, tmp_path / "in.parquet")
    analyze(tmp_path / "in.parquet", output=tmp_path / "out.parquet")
    written = pq.read_table(tmp_path / "out.parquet")
    assert written.select(table.column_names).equals(pq.read_table(tmp_path / "in.parquet"))
    assert written["label"].to_pylist() == ["positive", None]


def test_parquet_takes_types_from_every_row(tmp_path, small_chunks):
    records = [
        *[{"text": "a", "mixed": 1, "stars": 1}] * 10,
        {"text": "b", "mixed": "n/a", "stars": 1.5, "late": 2},
    ]
    analyze(write_jsonl(tmp_path / "in.jsonl", records), output=tmp_path / "out.parquet")
    rows = pq.read_table(tmp_path / "out.parquet", columns=["mixed", "stars", "late"]).to_pylist()
    assert rows[-2:] == [
        {"mixed": "1", "stars": 1.0, "late": None},
        {"mixed": "n/a", "stars": 1.5, "late": 2},
    ]


def test_json_keeps_columns_of_the_same_name(tmp_path):
    source = write_csv(tmp_path / "in.csv", [["note", "note", "text"], ["a", "b", "x\u2028y"]])
    analyze(source, output=tmp_path / "out.jsonl")
    assert parse_jsonl((tmp_path / "out.jsonl").read_text()) == [
        {"note": "a", "note_2": "b", "text": "x\u2028y", "aspects": []}
    ]


@pytest.mark.parametrize("format", ["csv", "jsonl", "xlsx", "parquet"])
def test_half_an_emoji_does_not_stop_the_job(format, tmp_path):
    source = write_jsonl(tmp_path / "in.jsonl", [{"text": "\ud83d Great food"}])
    analyze(source, output=tmp_path / f"out.{format}", report=tmp_path / "report.html")
    assert analyze(tmp_path / f"out.{format}", ignore_given_aspects=True)["text"][0].endswith(" Great food")


@pytest.mark.parametrize("format", ["csv", "xlsx", "parquet"])
def test_a_header_alone_gives_a_header(format, tmp_path):
    output = tmp_path / f"out.{format}"
    analyze(write_csv(tmp_path / "in.csv", [["id", "text"]]), output=output, report=tmp_path / "report.html")
    table = open_table(output)
    assert (len(list(table.rows())), table.columns[:4]) == (0, ["id", "text", "row", "aspect"])


def test_a_frame_keeps_its_index_and_types():
    frame = pd.DataFrame({"shop": pd.Categorical(["a", "b"]), "review": ["Great food, then a bad app", None]})
    frame.index = ["x", "y"]
    before = frame.copy()
    results = analyze(frame)
    pd.testing.assert_frame_equal(results[["shop", "review"]], frame.iloc[[0, 0, 1]])
    pd.testing.assert_frame_equal(frame, before)
    assert results["start"].tolist() == [6, 23, pd.NA]
    assert analyze(frame["review"], aspects={"meal": ["food"]})["topic"].tolist()[0] == "meal"


def test_a_dataset_keeps_its_features_and_order():
    from datasets import Dataset

    dataset = Dataset.from_dict({"text": ["Nothing", "Great food, then a bad app"], "stars": ["few", "many"]})
    dataset = dataset.class_encode_column("stars").select([1, 0])
    results = analyze(dataset)
    assert results.features["stars"] == dataset.features["stars"]
    assert list(results["stars"]) == [1, 1, 0]
    assert list(results["label"]) == ["positive", "negative", None]
