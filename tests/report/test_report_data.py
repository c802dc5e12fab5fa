import json
import re
from collections import Counter
from contextlib import closing
from datetime import date

import pytest

from hf_absa.analysis.report import Report, SplitFinder, builder
from hf_absa.analysis.report.polarity import signs
from hf_absa.analysis.report.quotes import ASPECT, OPINION, PLAIN, quote
from hf_absa.core import AbsaError
from hf_absa.text.variants import group_variants


@pytest.mark.parametrize(
    "names",
    [
        ["battery", "Battery", "batteries", "the battery"],
        ["wifi", "Wi-Fi", "wi fi"],
        ["dish", "dishes"],
        ["knife", "knives"],
        ["cookie", "cookies"],
        ["café", "Cafe\u0301s"],
    ],
)
def test_variants_join_under_the_commonest(names):
    assert set(group_variants(Counter([names[0], *names])).values()) == {names[0]}


def test_different_words_stay_apart():
    names = [
        "service",
        "serving",
        "new",
        "news",
        "bas",
        "bass",
        "battery",
        "battery life",
        "wine",
        "win",
        "-",
    ]
    assert group_variants(Counter(names)) == {name: name for name in names}


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["POS", "Neg", "conflict"], [1, -1, 0]),
        (["very_negative", "negative", "positive"], [-1, -1, 1]),
        (["1", "0", "-1"], [1, 0, -1]),
        (["0", "1", "2"], None),
        (["positive", "not positive"], None),
    ],
)
def test_signs_come_only_from_names_that_say_them(labels, expected):
    assert signs(labels) == expected


def test_a_quote_from_a_long_review_is_cut_between_sentences():
    text = "We came late. " * 30 + "The soup was cold. " + "We left early. " * 30
    start = text.index("soup")
    pieces = quote(
        text, {"start": start, "end": start + 4, "opinions": [{"start": start + 9, "end": start + 13}]}
    )
    assert pieces[4:10] == [ASPECT, "soup", PLAIN, " was ", OPINION, "cold"]
    assert re.fullmatch(r"… We came.{150,220}early\. …", "".join(pieces[1::2]))


def splits_of(columns, rows, **options):
    finder = SplitFinder(columns, **options)
    for row in rows:
        finder.observe(row)
    return finder.splits()


def test_splits_are_columns_with_few_repeated_values_in_reading_order():
    rows = [
        [f"name {n}", "x", ["April", None, "January"][n % 3], date(2025, n % 2 + 9, n + 1)] for n in range(12)
    ]
    assert [
        (split.name, list(split.values)) for split in splits_of(["who", "same", "month", "day"], rows)
    ] == [
        ("month", ["January", "April", "(blank)"]),
        ("day", ["2025-09", "2025-10"]),
    ]
    with pytest.raises(AbsaError, match="Cannot split by 'id'"):
        splits_of(["id"], [[n] for n in range(1001)], chosen=[0])


def test_a_full_report_keeps_its_size_its_totals_and_the_rare_complaint(monkeypatch):
    for name, size in (("DATA_BUDGET", 20_000), ("ASPECT_BUDGET", 3_000), ("SPLIT_BUDGET", 300)):
        monkeypatch.setattr(builder, name, size)
    mentions = [("soup", "positive", "big")] * 2000 + [
        ("soup", "negative", "big"),
        ("soup", "positive", "small"),
    ]
    mentions += [(f"<词{n}>", "negative", "big") for n in range(1000)]
    with closing(Report(["negative", "positive"], splits_of(["shop"], [["big"], ["small"]]))) as report:
        for aspect, label, shop in mentions:
            finding = {"aspect": aspect, "start": 0, "end": len(aspect), "label": label}
            report.add(aspect + " and so on" * 20, [shop], [finding])
        page = report.render(source="in.csv", model="starter", remarks=[])

    (embedded,) = re.findall(r'type="application/json">([^<]*)</script>', page)
    data = json.loads(embedded)
    assert 19_000 < len(embedded.encode()) < 20_100
    assert data["whole"]["counts"] == [1001, 2001]
    assert data["aspects"][0][:2] == ["soup", [1, 2001]]
    assert {(label, shop) for aspect, label, _, shop, _ in data["quotes"] if aspect == 0} == {
        (0, 0),
        (1, 0),
        (1, 1),
    }
