"""Finding, naming, keeping and editing themes."""

from collections import Counter
from dataclasses import replace

import pytest

from hf_absa.analysis.topics import ThemeAssigner, find_new_themes, propose_themes
from hf_absa.analysis.topics.quotes import Quote, QuoteSample
from hf_absa.analysis.topics.settings import DEFAULTS
from hf_absa.analysis.topics.space import unit
from hf_absa.analysis.topics.wording import Vocabulary
from hf_absa.core import Excerpt, Result
from hf_absa.text.topics import read_topics
from hf_absa.text.topics_file import format_topics, parse_topics
from tests.analysis.point_model import PointModel, result, vector

MODEL = PointModel()
TOPICS = read_topics("overall, staff, food, app")
RUDE = ["the staff were very rude", "Rude staff", "an impolite waiter", "surly service", "rude staff"]
COLD = ["the food was cold", "lukewarm soup", "cold food"]
REVIEWS = [
    *([result(quote, "staff")] for quote in RUDE * 3),
    [result("rude about the food", "food")],
    *([result(quote, "food")] for quote in COLD * 3),
    *([result(quote, "staff", "positive")] for quote in ["friendly staff"] * 3 + ["kind people"]),
    *([result("please sell salads", "food", intent="request")] for _ in range(3)),
    *([result("just awful", "overall")] for _ in range(30)),
    *([result("crowded room", None)] for _ in range(5)),
    [result("the door squeaks", "overall")],
]


def assigned(topics, reviews=REVIEWS):
    return ThemeAssigner(MODEL, topics).assign([result for results in reviews for result in results])


def counts(topics):
    return Counter(result.theme for result in assigned(topics) if result.theme)


@pytest.fixture(scope="module")
def found():
    return propose_themes(MODEL, TOPICS, iter(REVIEWS))


def test_wordings_of_one_point_make_one_theme_and_verdicts_make_none(found):
    assert counts(found) == {"Rude staff": 16, "Cold food": 9, "Friendly staff": 4, "Please sell salads": 3}
    assert [theme.kind for theme in found.themes] == ["complaint", "praise", "complaint", "request"]


def test_a_result_has_the_topic_of_its_theme(found):
    pairs = {(result.theme, result.topic) for result in assigned(found) if result.theme}
    assert pairs == set(found.topic_of_theme.items())
    assert found.topic_of_theme["Rude staff"] == "staff"


def test_a_pinned_term_stays_in_its_topic():
    topics = parse_topics("food: =chef\nstaff\n  - Rude staff\n")
    chef, waiter = assigned(
        topics, [[result(f"rude {who}", "food", aspect=who) for who in ("chef", "waiter")]]
    )
    assert (chef.topic, chef.theme) == ("food", None)
    assert (waiter.topic, waiter.theme) == ("staff", "Rude staff")


def test_an_opinion_in_two_topics_stays_in_both(found):
    twice = assigned(found, [[result("rude staff", "food"), result("rude staff", "staff")]])
    assert [(own.topic, own.theme) for own in twice] == [("food", None), ("staff", "Rude staff")]


def test_the_saved_file_and_a_second_run_give_the_same(found):
    assert assigned(parse_topics(format_topics(found))) == assigned(found)
    assert propose_themes(MODEL, TOPICS, REVIEWS) == found


def test_renaming_moves_no_count(found):
    renamed = parse_topics(format_topics(found).replace("- Rude staff:", "- Ticket about a cold:"))
    assert counts(renamed)["Ticket about a cold"] == 16
    assert counts(renamed)["Cold food"] == 9


def test_merged_themes_add_up_and_deleted_ones_go(found):
    rude, _, cold, _ = found.themes
    merged = parse_topics(f"staff\n  - Both: {', '.join(rude.examples + cold.examples)}\n")
    assert counts(merged) == {"Both": 25}


def test_a_written_theme_needs_only_a_name_and_may_be_a_verdict():
    topics = parse_topics("overall\n  - Just awful\n  - Too busy\n  + Cold drinks\n")
    assert counts(topics) == {"Just awful": 30, "Too busy": 5}


def test_a_small_file_has_no_themes():
    assert propose_themes(MODEL, TOPICS, REVIEWS[:12]) == TOPICS


def test_one_review_that_repeats_itself_is_no_theme():
    rant = [
        result(quote, "app") for quote in ("it crashes", "the app crashes", "it freezes", "crashes daily")
    ]
    assert "app" not in propose_themes(MODEL, TOPICS, [*REVIEWS, rant]).topic_of_theme.values()


def test_only_complaints_that_fit_no_theme_are_new(found):
    week = [[result(quote, "app")] for quote in ("app crashes", "the app crashes", "it freezes")]
    extended = find_new_themes(MODEL, found, [*REVIEWS[:20], *week])
    assert [theme.name for theme in extended.themes if theme not in found.themes] == ["App crashes"]
    assert counts(extended) == counts(found)


def test_the_sample_of_quotes_is_bounded_and_from_the_whole_file():
    sample = QuoteSample(replace(DEFAULTS, sampled_quotes=200))
    sample.add_reviews([REVIEWS[0]] * 5000)
    reviews = [quote.review for quote in sample.of_kind("complaint")]
    assert len(reviews) == 200
    assert 80 < sum(review < 2500 for review in reviews) < 120


@pytest.mark.parametrize(
    ("text", "example"),
    [
        ("RUDE staff: slow, too!", "rude staff slow too"),
        ("@acme the staff were rude", "the staff were rude"),
        ("Sheila was rude", None),
        ("rude staff like Sheila", None),
        ("rude reply from jo@example.com", None),
        ("rude on 020 7946 0000", None),
        ("rude about order A12345", None),
    ],
)
def test_examples_hold_no_personal_detail_or_separator(text, example):
    vocabulary = Vocabulary(enumerate([text, "so rude staff", "such rude staff", "thanks to Sheila"]))
    assert vocabulary.example(Quote(0, text, result(text, "staff"))) == example


def test_a_name_is_the_heart_of_a_long_quote():
    text = "when we finally sat down the soup was really not hot at all I thought"
    opinion = Excerpt("not hot", text.index("not"), text.index(" at all"))
    found = Result(aspect="soup", start=29, end=33, opinions=(opinion,), quote=Excerpt(text, 0, len(text)))
    assert Vocabulary([]).names(Quote(0, text, found)) == ["Soup was not hot"]


def names_of(text, aspect=None, opinion=None):
    found = result(text, "food")
    if aspect:
        start, said = text.index(aspect), text.index(opinion)
        opinions = (Excerpt(opinion, said, said + len(opinion)),)
        found = replace(found, aspect=aspect, start=start, end=start + len(aspect), opinions=opinions)
    return Vocabulary([]).names(Quote(0, text, found))


@pytest.mark.parametrize(
    ("said", "names"),
    [
        (["delivery was late and"], ["Delivery was late"]),
        (["if the seat in front reclines"], []),
        (["the box was in the"], []),
        (["they refunded me 50 dollars"], []),
        (["clear sound for choral music"], ["Clear sound for choral music", "Clear sound"]),
        (["not enough legroom", "legroom", "enough"], ["Not enough legroom"]),
        (["the agent waited until"], ["Agent waited"]),
        (
            ["getting out of the seat is difficult", "seat", "difficult"],
            ["Getting out of the seat is difficult"],
        ),
        (
            ["this morning the coffee was cold", "coffee", "cold"],
            ["Coffee was cold", "This morning the coffee was cold"],
        ),
        (["folding the tray is awkward", "tray", "awkward"], ["Folding the tray is awkward"]),
        (
            ["badges are a great way to advertise", "badges", "great way"],
            ["Badges are a great way to advertise"],
        ),
    ],
)
def test_a_name_is_a_whole_phrase_that_keeps_its_meaning(said, names):
    assert names_of(*said) == names


class SeatModel(PointModel):
    """All that is said of a seat is alike, as it is to a real encoder."""

    def embed(self, texts):
        embedded = super().embed(texts)
        embedded.vectors[:, -1] += [1.3 * ("seat" in text.lower()) for text in texts]
        embedded.vectors = unit(embedded.vectors)
        return embedded


def test_points_about_one_thing_stay_apart():
    said = [
        f"{word} seat {chr(97 + n // 26)}{chr(97 + n % 26)}x" for word in ("cold", "busy") for n in range(60)
    ]
    model = SeatModel()
    vectors = model.embed(said).vectors
    assert vectors[0] @ vectors[-1] > 0.6
    reviews = [[result(quote, "food", theme_vector=own)] for quote, own in zip(said, vectors, strict=True)]
    themes = propose_themes(model, TOPICS, reviews).themes
    assert sorted({example.split()[0] for example in theme.examples} for theme in themes) in (
        [{"cold"}, {"busy"}],
        [{"busy"}, {"cold"}],
    )


def test_a_group_that_no_short_quote_stands_for_is_no_theme():
    mixed = [
        [result(quote, "app", theme_vector=vector("crashes"))] for quote in ("slow tills", "wet floor") * 4
    ]
    long = "on most days of the week it crashes at the very start"
    assert (
        "app"
        not in propose_themes(
            MODEL, TOPICS, [*REVIEWS, *mixed, [result(long, "app")]]
        ).topic_of_theme.values()
    )


@pytest.mark.parametrize(("topic", "is_theme"), [("app", True), ("overall", False), ("staff", False)])
def test_a_near_verdict_is_a_theme_only_where_its_topic_has_no_better(topic, is_theme):
    vague = [[result(quote, topic, specificity=0.65)] for quote in ("app crashes", "app freezes") * 2]
    names = [theme.name for theme in propose_themes(MODEL, TOPICS, [*REVIEWS, *vague]).themes]
    assert any(name.startswith("App") for name in names) == is_theme


def test_shared_words_bring_a_doubtful_quote_in():
    topics = parse_topics("food\n  - Cold soup\n")
    doubtful = unit(0.35 * vector("Cold soup") + 0.94 * vector("something else"))
    reviews = [
        [result(quote, "food", theme_vector=doubtful)] for quote in ("the soup is cold", "a wet floor")
    ]
    assert [own.theme for own in assigned(topics, reviews)] == ["Cold soup", None]
