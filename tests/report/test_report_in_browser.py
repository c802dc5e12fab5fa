import shutil
import sys

import pytest

from hf_absa.analysis import analyze
from tests.analysis.fake_model import FakeModel, loading_module

sync_api = pytest.importorskip("playwright.sync_api")
pytestmark = pytest.mark.skipif(shutil.which("chromium") is None, reason="needs chromium on PATH")

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
]
MARKUP = "😍 </script><script>document.title='run'</script><img src=x><!-- $data bad app"
REVIEWS = [
    *[("Laptop", "Poor battery")] * 12,
    *[("Watch", "Great Batteries")] * 4,
    *[("Laptop", "Lovely screen")] * 9,
    ("Watch", "The screen at the café"),
    ("Watch", "Great price"),
    ("<b>Pen</b>", MARKUP),
    ("Watch", "Nothing to say"),
    ("Watch", ""),
]


@pytest.fixture(scope="module")
def browser():
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)


@pytest.fixture
def show(browser, tmp_path, monkeypatch):
    """Opens a report, and afterwards checks that it raised no error and fetched nothing."""
    page, report = browser.new_page(), tmp_path / "report.html"
    problems = []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: problems.append(message.text))
    page.on("request", lambda request: request.url == report.as_uri() or problems.append(request.url))

    def show(reviews=REVIEWS, **settings):
        monkeypatch.setitem(sys.modules, "hf_absa.inference.loading", loading_module(FakeModel(**settings)))
        analyze([{"product": product, "review": text} for product, text in reviews], report=report)
        page.goto(report.as_uri())
        return page

    yield show
    page.close()
    assert problems == []


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def ranking(page):
    return list(zip(texts(page, ".item > .row .name"), texts(page, ".item > .row .count"), strict=True))


def test_totals_ranking_and_limits(show):
    page = show()
    assert texts(page, "#totals dt + dd") == ["30", "28", "+4", "2"]
    assert ranking(page) == [("battery", "16"), ("screen", "10"), ("app", "1"), ("price", "1")]
    # 4 for and 12 against: -8/18 ± 1.96 * sqrt(17 - 64/18) / 18.
    assert texts(page, ".item .net > *")[:2] == ["−50", "−84 to −5"]
    notes = page.inner_text("#notes")
    assert "2 of 30 reviews gave no aspect" in notes
    assert "only English, and only aspects that are named in the text" in notes


def test_one_glowing_mention_does_not_lead_the_ranking(show):
    page = show()
    page.select_option("#sort", "best")
    assert [name for name, _ in ranking(page)][:2] == ["screen", "price"]
    page.select_option("#sort", "worst")
    assert ranking(page)[0][0] == "battery"


def test_a_click_shows_marked_quotes(show):
    page = show()
    page.click(".item > .row >> text=battery")
    assert page.inner_text(".variants") == "Includes Batteries"
    assert page.locator(".quote").count() == 6
    page.click("text=More quotes")
    assert page.locator(".quote").count() == 16
    page.click(".filters >> text=positive")
    assert (texts(page, ".quote mark"), texts(page, ".quote em")) == (["Batteries"] * 4, ["Great"] * 4)
    page.click(".item > .row >> text=battery")
    assert page.locator(".quote").count() == 0


def test_reviews_are_text_and_never_markup(show):
    page = show()
    page.click("#highlights >> text=app")
    page.select_option("#split", label="product")
    assert (texts(page, "blockquote"), texts(page, "blockquote mark")) == ([MARKUP], ["app"])
    assert "<b>Pen</b>" in texts(page, "#groups .name")
    assert page.locator("img").count() == 0
    assert page.title().startswith("What customers say")


def test_search_finds_variants_and_words_in_quotes(show):
    page = show()
    page.fill("#search", "batteries")
    assert ranking(page) == [("battery", "16")]
    page.fill("#search", "CAFE")
    page.click(".item > .row")
    assert texts(page, "blockquote") == ["The screen at the café"]
    page.fill("#search", "(zebra")
    assert page.inner_text("#status") == "No aspect or quote matches the search."


def test_a_split_narrows_counts_and_quotes(show):
    page = show()
    page.select_option("#split", label="product")
    page.click(".item > .row >> text=battery")
    assert texts(page, ".breakdown .count") == ["12", "4"]
    page.click("#groups >> text=Watch")
    assert ranking(page) == [("battery", "4"), ("screen", "1"), ("price", "1")]
    assert texts(page, "#totals dt + dd") == ["8", "6", "+83", "2"]
    assert texts(page, "blockquote") == ["Great Batteries"] * 4
    page.click("#groups >> text=Watch")
    assert ranking(page)[0] == ("battery", "16")


def test_labels_without_a_side_are_shown_as_shares(show):
    page = show(labels=["angry", "calm", "glad"])
    assert page.is_hidden("#highlights")
    assert texts(page, ".item .net > *")[:2] == ["75%", "51% to 90%"]
    page.select_option("#focus", label="glad")
    assert texts(page, ".item .net b")[:2] == ["25%", "90%"]


def test_a_long_list_goes_on_and_an_empty_one_says_so(show):
    page = show([("Laptop", f"Good part{n}") for n in range(40)])
    assert len(ranking(page)) == 25
    page.click("#more")
    assert len(ranking(page)) == 40
    assert show([("Laptop", "Nothing")]).inner_text("#status") == "No aspect was found."


def test_nothing_is_cut_off_on_a_phone(show):
    page = show([*REVIEWS, ("W" * 90, "Good part" + "1" * 150)])
    page.set_viewport_size({"width": 360, "height": 740})
    page.select_option("#split", label="product")
    for row in page.locator(".item > .row").all():
        row.click()
    overflowing = (
        "nodes => nodes.filter(node => node.scrollWidth > node.clientWidth + 1).map(node => node.className)"
    )
    assert page.locator("html, .card, .row, .quote, .leader").evaluate_all(overflowing) == []
