"""Each figure on the page, against one worked out from the results with pandas and SciPy."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tests.report.pages import TOPICS, made_up

RESULTS = made_up()
SIDES = {"complaints": "negative", "praise": "positive"}


def saved(page, title):
    with page.expect_download() as download:
        page.get_by_label(f"Save as CSV: {title}", exact=True).click()
    return pd.read_csv(download.value.path(), index_col=0)


def by_review(results):
    """A row for each review, with a column of 0 and 1 for each topic and side."""
    reviews = results.drop_duplicates("row").set_index("row")[["date", "shop", "stars", "review"]]
    for topic in TOPICS:
        about = results[results["topic"] == topic]
        reviews[f"{topic} mention"] = reviews.index.isin(about["row"])
        for side, label in SIDES.items():
            reviews[f"{topic} {side}"] = reviews.index.isin(about.loc[about["label"] == label, "row"])
    return reviews


def wilson(flags):
    interval = stats.binomtest(int(flags.sum()), len(flags)).proportion_ci(method="wilson")
    return pytest.approx([flags.sum(), flags.mean(), *interval], abs=1e-4)


def figures(line, name):
    return [line[f"{name}: {part}"] for part in ("reviews", "share", "low", "high")]


def holm(pairs):
    """The keys whose two sets of flags differ, by doubled one-sided Fisher tests."""

    def chance(one, other):
        table = [[flags.sum(), (~flags).sum()] for flags in (one, other)]
        return 2 * min(stats.fisher_exact(table, side).pvalue for side in ("less", "greater"))

    chances = pd.Series({key: chance(*pair) for key, pair in pairs.items()}).sort_values()
    return list(chances.index[np.cumprod(chances <= 0.05 / np.arange(len(chances), 0, -1)) == 1])


@pytest.mark.parametrize(
    ("view", "keep"),
    [
        ("", "stars > -9"),
        ("in.shop=York", "shop == 'York'"),
        ("search=displays", "review.str.contains('display')"),
    ],
)
def test_totals_and_shares_count_reviews(show, view, keep):
    page, reviews = show(RESULTS, view), by_review(RESULTS).query(keep)
    table = saved(page, "Share of reviews by topic")
    for topic in TOPICS:
        for side in ("mention", *SIDES):
            assert figures(table.loc[topic], side) == wilson(reviews[f"{topic} {side}"])
    shares = [f"{reviews.filter(like=side).any(axis=1).mean():.0%}" for side in SIDES]
    silent = (~reviews.filter(like="mention").any(axis=1)).sum()
    assert page.locator("#totals a").all_inner_texts() == [str(len(reviews)), *shares, str(silent), "0"]
    leaders = reviews.filter(like="complaints").sum().sort_values(ascending=False)
    assert page.locator("#leaders .is-negative small").all_inner_texts() == list(map(str, leaders))


def test_a_topic_opens_into_its_reasons_and_aspects(show):
    page, about = show(RESULTS, "topic=service"), RESULTS.query("topic == 'service'")
    grouped = (
        about.query("label == 'negative'").replace("very poor", "poor").groupby("opinions")["row"].nunique()
    )
    reasons = saved(page, "Reasons for complaints: service")["reviews"].rename({"very poor": "poor"})
    assert reasons.to_dict() == grouped.to_dict()
    counts = by_review(RESULTS).filter(like="service").sum()
    assert list(saved(page, "Aspects of service").loc["staff"][:3]) == list(counts)


def test_the_rating_effects_are_least_squares_with_robust_intervals(show):
    page, reviews = show(RESULTS), by_review(RESULTS)
    names = [f"{topic} {side}" for topic in TOPICS for side in SIDES]
    design, stars = np.c_[reviews[names], np.ones(len(reviews))].astype(float), reviews["stars"].to_numpy()
    effects, inverse, freedom = np.linalg.lstsq(design, stars)[0], np.linalg.pinv(design), len(stars) - 9
    errors = np.sqrt((inverse**2) @ (stars - design @ effects) ** 2 * len(stars) / freedom)
    table = saved(page, "Rating and complaints")
    for topic in TOPICS:
        at = names.index(f"{topic} complaints")
        expected = [effects[at], *stats.t.interval(0.95, freedom, effects[at], errors[at])]
        assert list(table.loc[topic][:3]) == pytest.approx(expected, abs=1e-4)
    assert table.index[0] == "service"
    assert table.loc["service", "low"] < -1.5 < table.loc["service", "high"]
    assert "This is an association" in page.inner_text("#rating")


def test_the_periods_have_their_gaps_and_the_planted_trend_is_found(show):
    results = RESULTS.assign(date=RESULTS["date"].mask(RESULTS["row"] <= 3, "1970-01-01"))
    page, reviews = show(results, "figures=1"), by_review(results).iloc[3:]
    table = saved(page, "battery by month")
    assert list(table.index) == list(pd.period_range("2024-01", "2025-06", freq="M").astype(str))
    assert (table.loc["2024-08", "reviews"], page.locator(".chart >> nth=0 >> .gap").count()) == (0, 1)
    for month, own in reviews.groupby(reviews["date"].str[:7]):
        assert figures(table.loc[month], "complaints") == wilson(own["battery complaints"])
    assert "3 reviews with no known date" in page.inner_text("#time")
    changes = saved(page, "Changed by more than chance")
    assert list(changes["change"].items()) == [("battery", "More complaints")]
    later = reviews["date"] >= changes.loc["battery", "after"][:7]
    assert figures(changes.loc["battery"], "after") == wilson(reviews.loc[later, "battery complaints"])
    assert figures(changes.loc["battery"], "before") == wilson(reviews.loc[~later, "battery complaints"])


@pytest.mark.parametrize(("days", "unit"), [(70, "week"), (500, "month"), (2200, "quarter"), (7000, "year")])
def test_the_unit_suits_the_span(show, days, unit):
    dates = pd.Timestamp("2005-01-03") + pd.to_timedelta(RESULTS["row"] * days // 900, "D")
    assert show(RESULTS.assign(date=dates)).input_value("#unit") == unit


@pytest.mark.parametrize("against", ["", "York"])
def test_the_planted_group_difference_is_marked(show, against):
    page, reviews = show(RESULTS, f"split=shop&against={against}"), by_review(RESULTS)
    table = saved(page, "Share of reviews with complaints, by shop")
    for topic in TOPICS:
        assert table[topic].to_dict() == pytest.approx(
            reviews.groupby("shop")[f"{topic} complaints"].mean().to_dict(), abs=1e-4
        )
    assert table.loc["Leeds", "service: holds"] == "higher"
    expected = holm(
        {
            (shop, topic): (
                flags[reviews["shop"] == shop],
                flags[(reviews["shop"] == against) if against else (reviews["shop"] != shop)],
            )
            for shop in {"Bath", "Leeds", "York"} - {against}
            for topic in (f"{topic} {side}" for topic in TOPICS for side in SIDES)
            for flags in [reviews[topic]]
        }
    )
    held = saved(page, "Differences that hold up")
    assert [
        (shop, f"{line['topic']} {line['difference'].split()[1]}") for shop, line in held.iterrows()
    ] == expected


def test_shuffled_data_shows_no_more_than_chance_allows(show):
    flukes = np.zeros(3)
    for seed in range(20):
        page = show(made_up(250, seed, shuffled=True), "split=shop")
        found = (
            page.get_by_label(f"Save as CSV: {title}").count() for title in ("Changed by", "Differences")
        )
        flukes += [*found, page.locator("#rating td:nth-child(2) .fill:not(.neutral)").count()]
    # Of 20 pages, and of their 80 effects, one in twenty may be a fluke.
    assert (flukes <= stats.binom.ppf(0.99, [20, 20, 80], 0.05)).all()
