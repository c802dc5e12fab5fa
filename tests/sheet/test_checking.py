"""Writing a sheet, reading it back and scoring it, with no model."""

import json
import random
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

from hf_absa import AbsaError, load_absa, score_sheet, write_report, write_sheet
from hf_absa.cli import main
from hf_absa.data.sheet import read_sheets, records
from tests.report.pages import unpack
from tests.sheet.checking import ANSWERED, check_all, find, save, sheet_rows, write_results

SPARE = {"text": records.SPARE}
TRUTH = {
    1: [(4, "soup", "tasty", "food", "positive"), (27, "waiter", "rude", "service", "negative")],
    2: [(4, "wine", "dear", "price", "negative"), (30, "wine", "", "food", "negative")],
    3: [(None, "", "Way overpriced", "price", "negative")],
    4: [(5, "Crème brûlée", "", "food", "positive")],
    5: [(None, "", "", "service", "negative")],
    6: [],
}


@pytest.fixture
def results(tmp_path):
    return write_results(tmp_path / "results.csv")


@pytest.fixture
def rows(results):
    """Every review is drawn at random, corrected and checked."""
    rows = check_all(sheet_rows(results, at_random=100))
    find(rows, 1, aspect="waiter")["topic"] = "service"
    find(rows, 2, aspect="wine")["label"] = "negative"
    find(rows, 2, **SPARE).update(aspect="wine", topic="food", label="negative")
    find(rows, 3, aspect="Tuesday")["wrong"] = "yes"
    find(rows, 3, **SPARE).update(opinion="way overpriced", topic="price", label="negative")
    return rows


def truth(*files):
    return {
        review.number: [
            (r.start, review.term(r), review.words(*r.opinions), r.topic, r.label) for r in review.truth
        ]
        for review in read_sheets(files).checked
    }


def retyped(row):
    typed = {name: f" {row[name].upper()}" for name in ("aspect", "topic", "label", "part")}
    return row | typed | {name: row[name] and "X" for name in ("checked", "wrong")}


HABITS = {
    "as it is": lambda rows: rows,
    "shuffled": lambda rows: random.Random(0).sample(rows, len(rows)),
    "sorted by label": lambda rows: sorted(rows, key=lambda row: row["label"]),
    "a column added": lambda rows: [{"my notes": "look again"} | row for row in rows],
    "columns moved": lambda rows: [dict(reversed(row.items())) for row in rows],
    "empty rows": lambda rows: [own for row in rows for own in (row, dict.fromkeys(row, ""))],
    "retyped": lambda rows: [*map(retyped, rows)],
    "wrong rows deleted": lambda rows: [row for row in rows if not row["wrong"]],
    "new rows unnumbered": lambda rows: [
        r | {"review": ""} if r["text"] == SPARE["text"] and r is not rows[-1] else r for r in rows
    ],
}


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("separator", ",;")
def test_edits_become_results_with_offsets(rows, habit, separator, tmp_path):
    assert truth(save(tmp_path / "check.csv", HABITS[habit](rows), separator)) == TRUTH


def test_a_sheet_of_the_first_version_still_opens():
    assert truth(Path(__file__).parents[1] / "frozen" / "sheet-1.csv") == TRUTH


def test_the_scores_count_the_models_own_answers(rows, tmp_path, capsys):
    assert main(["evaluate", "--dataset", str(save(tmp_path / "check.csv", rows))]) == 0
    out, err = capsys.readouterr()
    scores = json.loads(out)
    assert scores.pop("reviews") == 6
    counts = {name: (score["count"], score["of"]) for name, score in scores.items()}
    assert counts == {"right": (3, 6), "missed": (2, 7), "label_right": (4, 5), "topic_right": (4, 5)}
    assert all(score["interval"][0] < score["share"] < score["interval"][1] for score in scores.values())
    assert "50% (" in err and "too few" in err


def test_an_interval_of_independent_results_is_the_exact_binomial_one(tmp_path):
    answered = [(f"The soup on day {day}.", "soup||food|positive") for day in range(100)]
    rows = check_all(sheet_rows(write_results(tmp_path / "results.csv", answered), at_random=100))
    for review in range(1, 21):
        find(rows, review, aspect="soup")["label"] = "negative"
    assert score_sheet(save(tmp_path / "check.csv", rows))["right"]["interval"] == pytest.approx(
        [0.708, 0.873], abs=0.002
    )


def test_only_checked_reviews_of_the_random_part_measure(rows, tmp_path, caplog):
    find(rows, 1, part="random")["checked"] = ""
    find(rows, 2, part="random")["part"] = "chosen"
    scores = score_sheet(sheet := save(tmp_path / "check.csv", rows))
    assert (scores["reviews"], scores["right"]["count"], scores["right"]["of"]) == (4, 2, 3)
    assert "not checked, left out: 1" in caplog.text and "Some of those have edits" in caplog.text
    assert truth(sheet).keys() == {2, 3, 4, 5, 6}


def test_a_sheet_that_nobody_checked_is_refused(results, tmp_path):
    write_sheet(results, tmp_path / "check.xlsx")
    with pytest.raises(AbsaError, match=r"None of the 6 reviews in .* is checked"):
        score_sheet(tmp_path / "check.xlsx")


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"label": "great"}, "expected negative or neutral or positive under label"),
        ({"label": ""}, "put yes under wrong"),
        ({"topic": "servce"}, "Write 'service'"),
        ({"topic": "food, price"}, "names several topics"),
        ({"aspect": "pudding"}, "'pudding' is not in review 1"),
        ({"opinion": "yummy"}, "'yummy' is not in review 1"),
        ({"wrong": "maybe"}, "expected yes or nothing under wrong"),
        ({"review": "99"}, "no row holds the whole text of review 99"),
    ],
)
def test_a_cell_that_makes_no_sense_is_named_by_its_row(rows, cells, cause, tmp_path):
    (row := find(rows, 1, aspect="soup")).update(cells)
    with pytest.raises(AbsaError, match=rf"row {rows.index(row) + 2}: .*{cause}"):
        score_sheet(save(tmp_path / "check.csv", rows))


@pytest.mark.parametrize(
    ("place", "cells", "cause"),
    [
        ({"part": "random"}, {"wrong": "yes"}, "a whole review takes no label and no wrong"),
        ({"part": "random"}, {"label": "positive"}, "a whole review takes no label and no wrong"),
        (SPARE, {"text": "the price is good"}, "the cell under text is not read"),
    ],
)
def test_a_correction_in_the_wrong_place_is_not_lost(rows, place, cells, cause, tmp_path):
    (row := find(rows, 1, **place)).update(cells)
    with pytest.raises(AbsaError, match=f"row {rows.index(row) + 2}: {cause}"):
        score_sheet(save(tmp_path / "check.csv", rows))


def test_a_row_that_sorting_took_from_its_review_is_refused(rows, tmp_path):
    find(rows, 2, aspect="wine", **SPARE)["review"] = ""
    with pytest.raises(AbsaError, match="unclear which review"):
        score_sheet(save(tmp_path / "check.csv", sorted(rows, key=lambda row: row["review"] or "last")))


def test_damage_to_the_hidden_column_is_named(rows, tmp_path):
    find(rows, 1, part="random")["do not edit"] = "absa1:abcd"
    with pytest.raises(AbsaError, match="'do not edit' has been changed"):
        score_sheet(save(tmp_path / "check.csv", rows))
    del rows[0]["do not edit"]
    with pytest.raises(AbsaError, match="lost its column 'do not edit'"):
        score_sheet(save(tmp_path / "check.csv", rows))


def test_a_new_topic_joins_the_sheets(rows, tmp_path):
    find(rows, 2, opinion="dear")["topic"] = "drinks"
    sheet = read_sheets(save(tmp_path / "check.csv", rows))
    assert list(sheet.question.topics) == ["food", "service", "price", "drinks"]
    assert "A new topic" in sheet.notes[0]


def test_the_later_of_two_sheets_holds(rows, tmp_path):
    first = save(tmp_path / "first.csv", rows)
    later = [row | {"label": row["label"] and "neutral"} for row in rows if row["review"] == "5"]
    assert truth(first, save(tmp_path / "second.csv", later)) == TRUTH | {
        5: [(None, "", "", "service", "neutral")]
    }


def test_a_sheet_is_labelled_data_too(rows, tmp_path):
    data = load_absa(save(tmp_path / "check.csv", rows), task="quads")["train"]
    assert sorted(data["text"]) == sorted(text for text, *_ in ANSWERED)
    assert sum(map(len, data["aspects"])) == sum(map(len, TRUTH.values()))


def test_the_workbook_has_lists_and_no_formula(results, tmp_path):
    write_sheet(results, tmp_path / "check.xlsx")
    book = openpyxl.load_workbook(tmp_path / "check.xlsx")
    cells = [cell for row in book["Check"].iter_rows() for cell in row]
    assert ANSWERED[3][0] in {cell.value for cell in cells} and "f" not in {cell.data_type for cell in cells}
    ranges = (rule.formula1.partition("!")[2] for rule in book["Check"].data_validations.dataValidation)
    lists = [[cell.value for [cell] in book["Choices"][own.replace("$", "")]] for own in ranges]
    assert ["food", "service", "price"] in lists and ["negative", "neutral", "positive"] in lists


def test_the_chosen_are_unsure_and_varied(tmp_path):
    dishes = ["soup"] * 30 + ["bread", "pasta", "salad"] * 3
    answered = [(f"The {dish} was good {day}.", f"{dish}||food|positive") for day, dish in enumerate(dishes)]
    results = write_results(tmp_path / "results.csv", answered)
    lines = results.read_text("utf-8").splitlines()
    lines[17] = lines[17].replace("0.9", "0.4")
    results.write_text("\n".join(lines), "utf-8")
    chosen = [row for row in sheet_rows(results, size=4, at_random=0) if row["aspect"]]
    assert chosen[0]["review"] == "17" and len({row["aspect"] for row in chosen}) >= 3


def test_a_draw_repeats_and_skips_what_was_checked(results, tmp_path):
    rows = check_all(sheet_rows(results, size=4))
    assert rows == check_all(sheet_rows(results, size=4))
    assert [row["part"] for row in rows if row["part"]] == ["random", "chosen"] * 2
    others = sheet_rows(results, skip=save(tmp_path / "check.csv", rows))
    assert sorted(int(row["review"]) for row in (*rows, *others) if row["part"]) == [1, 2, 3, 4, 5, 6]


def test_checks_are_not_overwritten(results, rows, tmp_path, capsys):
    assert main(["sample", str(results), "--output", str(sheet := save(tmp_path / "check.csv", rows))]) == 2
    assert "--overwrite" in capsys.readouterr().err and truth(sheet) == TRUTH


def test_the_report_shows_the_check_of_its_own_results_only(results, rows, tmp_path):
    def accuracy():
        write_report(results, tmp_path / "report.html", checked=save(tmp_path / "check.csv", rows))
        return unpack((tmp_path / "report.html").read_text("utf-8"))[0]["accuracy"]

    assert "50% (" in accuracy() and "other results" not in accuracy()
    write_results(results, [(ANSWERED[0][0], "soup||food|negative"), *ANSWERED[1:]])
    assert "1 have other results" in accuracy()
    write_results(results, [(ANSWERED[0][0], "soup||food|negative")])
    with pytest.raises(AbsaError, match="made from other results"):
        accuracy()
    write_results(results, [("Another review.", "||food|negative")])
    with pytest.raises(AbsaError, match="None of the random reviews"):
        accuracy()


def test_sampling_loads_no_torch(results, tmp_path):
    code = "import sys, hf_absa; hf_absa.write_sheet(*sys.argv[1:]); sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", code, results, tmp_path / "check.xlsx"], check=True)
