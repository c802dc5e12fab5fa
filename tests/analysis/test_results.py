"""What a job writes with topics and themes, how it is read back, and how a caller follows it."""

import csv
from pathlib import Path

import openpyxl
import pytest

from hf_absa import AbsaError, analyze, write_report
from hf_absa.analysis.monitor import Cancelled, Monitor, Terminal
from hf_absa.analysis.results.meta import read_meta
from hf_absa.analysis.results.saved import read_results
from hf_absa.core import Excerpt
from hf_absa.io.writers import excel
from hf_absa.text.topics import read_topics
from tests.analysis.fake_model import FakeModel
from tests.analysis.files import numbered_reviews, read_csv, write_csv

pytestmark = pytest.mark.usefixtures("model")

FORMATS = ["csv", "tsv", "xlsx", "jsonl", "parquet"]
NEW_COLUMNS = ["quote", "quote_start", "quote_end", "intent", "rival", "theme"]
REVIEWS = [f"{said}. Visit {n}" for n in range(40) for said in ("The food is awful", "The service is slow")]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def rewrite(path, rows):
    write_csv(path, [list(rows[0]), *(row.values() for row in rows)])


@pytest.mark.parametrize("format", FORMATS)
def test_quotes_intents_and_themes_are_written_and_read_back(format):
    text = "Fish &amp; chips: awful food. Please, a lower price"
    analyze([text], topics="food\n    - Awful food\nprice", output=f"out.{format}")
    ((food, price),) = (scored.labelled for scored in read_results(f"out.{format}"))
    assert (food.quote, food.theme) == (Excerpt.of(text, (0, 28)), "Awful food")
    assert (price.quote.text, price.intent, price.topic) == ("Please, a lower price", "request", "price")


def test_the_new_columns_come_with_topics_also_a_pipelines_own():
    assert not set(NEW_COLUMNS) & set(analyze(["Good food"]))
    own = FakeModel(topics=read_topics("food"))
    own.gives_intents = False
    frame = analyze(["Good food, please"], model=own)
    assert list(frame)[-6:] == NEW_COLUMNS
    assert frame[["intent", "rival"]].isna().all(axis=None)


def test_each_answer_is_asked_with_its_question_and_a_non_answer_is_not(model):
    rows = [{"Pros": "Good food", "Cons": "Nothing"}, {"Pros": "N/A", "Cons": "The price"}]
    analyze(rows, text_column=["Pros", "Cons"])
    assert list(zip(model.seen, model.questions, strict=True)) == [
        ("Good food", "Pros"),
        ("The price", "Cons"),
    ]


def test_shares_are_of_the_reviews_that_say_something(caplog):
    caplog.set_level("INFO")
    analyze(["Awful food", "Good price", "", "No comment"], topics="food\n    - Awful food\nprice")
    assert "Top complaints:\n  Awful food: 1 review (50.0%)" in caplog.text


def test_the_top_themes_count_a_repeated_review_once(caplog):
    caplog.set_level("INFO")
    long = "Awful food, and that is all that there is to tell of the evening that we spent in this place"
    analyze([long, "Good price", long, "Good price"], topics="food\n    - Awful food\nprice")
    assert "Awful food: 1 review (33.3%)" in caplog.text
    assert "These shares are of 3 reviews." in caplog.text


def test_themes_are_found_in_one_reading_and_their_file_gives_them_again(model, small_chunks):
    first = analyze(REVIEWS, topics="food, service", save_topics="topics.txt")
    assert model.seen == REVIEWS
    assert sorted(first["theme"].value_counts()) == [40, 40]
    assert analyze(REVIEWS, topics="topics.txt").equals(first)
    assert analyze(REVIEWS, topics="topics.txt", themes=False)["theme"].isna().all()


def test_a_resumed_job_finds_the_same_themes(small_chunks):
    def stop(texts):
        if REVIEWS[55] in texts:
            raise KeyboardInterrupt

    analyze(REVIEWS, topics="food, service", output="whole.csv")
    with pytest.raises(KeyboardInterrupt):
        analyze(REVIEWS, topics="food, service", output="resumed.csv", model=FakeModel(before=stop))
    analyze(REVIEWS, topics="food, service", output="resumed.csv")
    assert Path("resumed.csv").read_bytes() == Path("whole.csv").read_bytes()
    assert read_meta("resumed.csv") == read_meta("whole.csv")


def test_with_a_cache_edited_themes_need_no_scoring_and_edited_topics_do(model):
    analyze(REVIEWS, topics="food, service", cache="cache")
    model.seen.clear()
    frame = analyze(REVIEWS, topics="food\n    - Inedible: awful food\nservice", cache="cache")
    assert (model.seen, dict(frame["theme"].value_counts())) == ([], {"Inedible": 40})
    assert set(analyze(REVIEWS, topics="food, staff", cache="cache")["topic"]) == {"food", "staff"}


def test_a_monitor_gets_progress_and_messages_and_cancels(model, small_chunks):
    class Watcher(Monitor):
        def progress(self, stage, done, total):
            steps.append((stage, done, total))
            if done == 20:
                self.cancel()

        def note(self, text):
            notes.append(text)

    steps, notes = [], []
    with pytest.raises(Cancelled):
        analyze(REVIEWS, output="out.csv", monitor=Watcher())
    assert steps[:4] == [("read", 0, 0), ("score", 0, 80), ("score", 10, 80), ("score", 20, 80)]
    assert "Reviews in the list: 80" in notes[0]
    assert len(model.seen) == 20 and not Path("out.csv").exists()


@pytest.mark.parametrize("format", FORMATS)
def test_predict_on_results_gives_each_review_once(format):
    analyze(numbered_reviews(Path("in.csv"), 4), topics="food, service", output=f"first.{format}")
    assert analyze(f"first.{format}").equals(analyze("in.csv"))


def test_the_aspects_of_results_can_be_classified_again():
    analyze(numbered_reviews(Path("in.csv"), 4), output="first.csv")
    frame = analyze("first.csv", aspect_column="aspect", model=FakeModel(extracts=False))
    assert list(frame["predicted_aspect"]) == ["food", "service"] * 4


@pytest.mark.parametrize("edit", ["Very great food 1 but in the end rude service", "Removed", ""])
@pytest.mark.parametrize("order", [list, lambda rows: sorted(rows, key=lambda row: row["aspect"])])
def test_a_review_that_was_edited_in_one_row_counts_once(edit, order):
    analyze(numbered_reviews(Path("in.csv"), 4), output="out.csv")
    rows = read_csv(Path("out.csv"))
    rows[3]["review"] = edit
    rewrite(Path("out.csv"), order(rows))
    assert [len(scored.labelled) for scored in read_results("out.csv")] == [2] * 4


@pytest.mark.parametrize("moved", ["theme", "topic", "label", "quote", "predicted_score"])
def test_a_column_that_was_moved_to_the_front_is_still_read(moved):
    reviews = [{"text": "The food is awful", "score": 1, "language": "en"}]
    analyze(reviews, topics="food\n    - Awful food", output="out.csv")
    [before] = read_results("out.csv")
    rewrite(Path("out.csv"), [{moved: row[moved]} | row for row in read_csv(Path("out.csv"))])
    [after] = read_results("out.csv")
    assert after == before and after.labelled[0].theme == "Awful food"


def test_the_inputs_own_topic_and_theme_are_no_results():
    analyze([{"text": "The food is awful", "topic": "lunch", "theme": "dark"}], output="out.csv")
    [scored] = read_results("out.csv")
    assert (scored.labelled[0].topic, scored.labelled[0].theme) == (None, None)


def test_a_report_knows_labels_as_people_type_them(capsys):
    analyze(["Awful food"] * 3, output="out.csv")
    typed = zip(read_csv(Path("out.csv")), ["neg", "Negative.", "negative"], strict=True)
    rewrite(Path("out.csv"), [row | {"label": label} for row, label in typed])
    write_report("out.csv", "report.html", monitor=Terminal())
    assert "Found 3 results: 3 negative." in capsys.readouterr().err


@pytest.mark.parametrize(("asked", "implicit"), [({}, False), ({"implicit": True}, True)])
def test_topics_add_no_results_to_a_files_own_aspects_unasked(model, monkeypatch, asked, implicit):
    queries = []
    monkeypatch.setattr(model, "resolve", lambda query: queries.append(query) or query)
    analyze(Path(__file__).parents[1] / "files" / "setfit_ordinal.csv", topics="staff", **asked)
    assert [query.implicit for query in queries] == [implicit]


def test_files_that_were_joined_keep_their_reviews_apart():
    for name, texts in (
        ("a", ["Good food", "Bad app"]),
        ("b", ["Slow delivery", "Weak battery", "Loud fan"]),
    ):
        analyze(texts, output=f"{name}.csv")
    rewrite(Path("both.csv"), read_csv(Path("a.csv")) + read_csv(Path("b.csv")))
    assert len(list(read_results("both.csv"))) == 5


def test_xlsx_keeps_offsets_true_beside_control_characters():
    analyze(["One\x0btwo\r\nthree\x01 good food"], output="out.xlsx")
    header, values = openpyxl.load_workbook("out.xlsx").active.values
    row = dict(zip(header, values, strict=True))
    assert row["text"][row["start"] : row["end"]] == "food"


@pytest.mark.parametrize("columns", [["text"], ["id", "text"]])
@pytest.mark.parametrize(
    "text", ["Good food;=1+1;x", "Good food;@SUM(A1)", "Good food;'=1 ;-)", "Food\n=A1+1"]
)
def test_no_separator_turns_a_review_into_a_formula(columns, text):
    analyze([{name: {"id": "7", "text": text}[name] for name in columns}], output="out.csv")
    for separator in ",;":
        with Path("out.csv").open(encoding="utf-8-sig", newline="") as stream:
            cells = [cell for row in csv.reader(stream, delimiter=separator) for cell in row]
        assert not any(cell.startswith(("=", "@")) for cell in cells)
    assert [scored.review.texts[None] for scored in read_results("out.csv")] == [text]


def test_scores_that_do_not_fit_in_a_workbook_are_kept(model, monkeypatch):
    monkeypatch.setattr(excel, "MAX_ROWS", 5)
    with pytest.raises(AbsaError, match=r"scores are kept.*--output out\.csv"):
        analyze(numbered_reviews(Path("in.csv"), 3), output="out.xlsx")
    analyze("in.csv", output="out.csv")
    assert (len(model.seen), len(read_csv(Path("out.csv")))) == (3, 6)
    assert not list(Path().glob("*.partial"))


def test_a_frame_of_results_gives_each_review_once():
    first = analyze(numbered_reviews(Path("in.csv"), 4))
    assert analyze(first).equals(first)


def test_a_report_keeps_the_jobs_reading_of_the_dates(caplog):
    caplog.set_level("INFO")
    rows = [{"sent": f"0{day}/02/2025", "read": f"0{day}/03/2025", "text": "Good food"} for day in (1, 3, 4)]
    analyze(rows, output="out.csv", date_column="read", day_first=True)
    caplog.clear()
    write_report("out.csv", "report.html")
    assert "Date: column 'read'" in caplog.text


def test_retyped_headers_and_wide_digits_lose_nothing(tmp_path):
    header = "review,row,aspect,topic,Topic Score,start,end,label,score,opinions,Opinion Spans"
    row = 'Good tea,1,tea,drinks,０．８,5,8,positive,0.9,Good,"[[0, 4]]"'
    (file := tmp_path / "results.csv").write_text(f"{header}\n{row}\n", "utf-8")
    [scored] = read_results(file)
    [result] = scored.labelled
    assert (result.topic_score, result.opinions) == (0.8, (Excerpt("Good", 0, 4),))
