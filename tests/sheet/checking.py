"""Results with known mistakes, and a user at the sheet."""

import csv
import json

from hf_absa import write_sheet
from tests.analysis.files import write_csv

TOPICS = {"food": "", "service": "the people who serve us", "price": ""}
# A review, then each result's aspect, opinion, topic and label.
ANSWERED = [
    ("The soup was tasty but the waiter was rude.", "soup|tasty|food|positive", "waiter|rude|food|negative"),
    ("The wine is dear. We sent the wine back.", "wine|dear|price|positive"),
    ("We came on a Tuesday. Way overpriced.", "Tuesday||service|neutral"),
    ("=1+1 Crème brûlée 好吃, 1/2 price", "Crème brûlée||food|positive"),
    ("We waited an hour.", "||service|negative"),
    ("Nothing to say.",),
]


def write_results(path, answered=ANSWERED):
    rows = [["review", "row", "aspect", "start", "end", "label", "score", "opinions", "topic", "topic_score"]]
    for number, (text, *results) in enumerate(answered, 1):
        for result in results or ["|||"]:
            aspect, opinion, topic, label = result.split("|")
            span = [start := text.find(aspect), start + len(aspect)] if aspect else ["", ""]
            rows.append([text, number, aspect, *span, label, label and 0.9, opinion, topic, topic and 0.9])
    path.with_name(f"{path.name}.meta.json").write_text(
        json.dumps({"text_columns": ["review"], "topics": TOPICS})
    )
    return write_csv(path, rows)


def sheet_rows(results, **sampling):
    write_sheet(results, sheet := results.with_name("blank.csv"), overwrite=True, **sampling)
    with sheet.open(encoding="utf-8-sig", newline="") as stream:
        lines = list(csv.reader(stream))
    header, *body = lines[lines.index([]) + 1 :]
    return [dict(zip(header, cells, strict=True)) for cells in body]


def save(path, rows, separator=","):
    return write_csv(path, [list(rows[0]), *([row[name] for name in rows[0]] for row in rows)], separator)


def find(rows, review, **cells):
    [row] = [r for r in rows if r["review"] == str(review) and cells.items() <= r.items()]
    return row


def check_all(rows):
    for row in rows:
        row["checked"] = "yes" * bool(row["part"])
    return rows
