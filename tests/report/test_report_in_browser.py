"""Using the page: quotes, search, the address, the keyboard, a phone and a printer."""

import re

import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from hf_absa.analysis.report import builder
from tests.report.pages import made_up, unpack

RESULTS = made_up(300)
MARKUP = "😍 </script><script>document.title='run'</script><img src=x><!-- $texts bad app"
EVERYTHING_OPEN = "topic=service&figures=1&split=shop&quotes=all&about=service"


def small(*reviews):
    """From (text, aspect, label, opinion), all but the first optional."""
    rows = []
    for number, (text, aspect, label, opinion) in enumerate(((*r, None, None, None)[:4] for r in reviews), 1):
        start = aspect and text.index(aspect)
        place = {"aspect": aspect, "start": start, "end": aspect and start + len(aspect)}
        rows.append({"review": text, "row": number, **place, "label": label, "opinions": opinion})
    return pd.DataFrame(rows)


def test_every_figure_opens_as_many_reviews_as_it_counts(show):
    page = show(made_up(), "topic=service&figures=1&split=shop")
    links = page.locator("main a.figure").evaluate_all(
        "all => all.map(a => [a.hash, a.title || a.innerText])"
    )
    counted = [
        (hash, found[1]) for hash, text in links if (found := re.search(r"(?<![.\d])(\d+)(?: of |$)", text))
    ]
    opened = page.evaluate(
        """async hashes => {
            const counts = [];
            for (const hash of hashes) {
                history.replaceState(null, "", hash);
                dispatchEvent(new Event("hashchange"));
                counts.push(document.getElementById("quotes-count").textContent.split(" ")[0]);
            }
            return counts;
        }""",
        [hash for hash, _ in counted if "review=" not in hash],
    )
    expected = [count for hash, count in counted if "review=" not in hash]
    assert len(expected) > 100
    assert [pair for pair in zip(opened, expected, strict=True) if pair[0] != pair[1]] == []


def test_a_quote_is_marked_masked_and_opens_its_whole_review(show):
    text = "We came late. " * 30 + "The soup was not good, says jo@example.com. " + "Call 020 7946 0000."
    page = show(small(("Fine",), (text, "soup", "negative", "good")))
    page.click("#leaders .is-negative .figure")
    expect(page.locator(".quote blockquote")).to_have_text(f"The soup was not good, says {'•' * 14}.")
    assert [page.inner_text(f".quote {tag}") for tag in ("mark", "em")] == ["soup", "not good"]
    page.click("text=Row 2: whole review")
    expect(page.locator(".whole blockquote")).to_have_text(
        re.compile(rf"^(We came late\. ){{30}}.*Call {'•' * 13}\.$")
    )
    assert "example.com" not in str(unpack(page.content()))


def test_reviews_are_text_in_the_page_and_inert_in_its_files(show):
    results = small((MARKUP, "app", "negative", "bad"), ("=1+1 is bad", "=1+1", "negative"), ("a",), ("b",))
    page = show(
        results.assign(shop=["<b>Pen</b>", "@cmd"] * 2)[["shop", *results]], "quotes=all&about=app&review=1"
    )
    assert (page.inner_text(".quote blockquote"), page.inner_text(".quote mark")) == (MARKUP, "app")
    assert "<b>Pen</b>" in page.locator(".matrix th").all_inner_texts()
    assert page.locator("img").count() == 0
    assert page.title().startswith("What customers say")
    with page.expect_download() as download:
        page.click("#compare .save")
    content = download.value.path().read_text("utf-8-sig")
    assert '"\'=1+1"' in content and '"\'@cmd"' in content


@pytest.mark.parametrize(
    ("words", "rows"),
    [
        ("art", [1]),
        ("BATTERY dying", []),
        ("died battery", [3]),
        ("cafe", [4]),
        ("legroom", [5, 6]),
        ("很好", [7]),
    ],
)
def test_search_matches_whole_words_in_any_order_and_their_variants(show, words, rows):
    reviews = [
        ("Modern arts",),
        ("A slow start",),
        ("The batteries die. It dies and died",),
        ("At the Café.",),
    ]
    reviews += [("No leg room", "leg room", "negative"), ("Legroom!", "Legroom", "positive"), ("电池很好用",)]
    page = show(small(*reviews), "quotes=all")
    page.type("#search", words)
    expect(page.locator("#totals a").first).to_have_text(str(len(rows)))
    assert page.locator(".quote .toggle").all_inner_texts() == [f"Row {row}: whole review" for row in rows]


IN_OTHER_SCRIPTS = [
    ("الطعام لذيذ جدا والخدمة بطيئة للغاية في هذا المطعم", "الخدمة", "negative"),
    ("ODALARIN KALİTESİ ÇOK KÖTÜYDÜ VE PERSONEL HİÇ İLGİLENMEDİ", "KALİTESİ", "negative"),
    ("部屋はとても綺麗でしたが、朝食は冷めていました。", "朝食", "negative"),
    ("The soup was cold and nobody came to ask.", "soup", "negative"),
]


@pytest.mark.parametrize(("words", "row"), [("خدمة", 1), ("kalite", 2), ("odaların", 2), ("朝食", 3)])
def test_search_in_other_scripts(show, words, row):
    page = show(small(*IN_OTHER_SCRIPTS), f"quotes=all&search={words}")
    assert page.locator(".quote .toggle").all_inner_texts() == [f"Row {row}: whole review"]
    direction = page.locator(".quote blockquote").evaluate("node => getComputedStyle(node).direction")
    assert direction == ("rtl" if row == 1 else "ltr")


def test_languages_that_the_model_lacks_are_left_out_until_asked_for(show, tmp_path):
    (tmp_path / "results.csv.meta.json").write_text('{"languages": ["en", "tr"]}')
    page = show(small(*IN_OTHER_SCRIPTS))
    assert page.inner_text("#totals a >> nth=0") == "2"
    assert "2 reviews (Arabic 1, Japanese 1)" in page.inner_text("#languages")
    page.check("#foreign")
    expect(page.locator("#totals a").first).to_have_text("4")


def test_repeats_are_counted_and_can_count_once(show):
    page = show(
        small(*[("Bad soup", "soup", "negative")] * 3, ("Good soup", "soup", "positive"), ("",), ("",))
    )
    assert page.locator("#totals a").all_inner_texts() == ["6", "50%", "17%", "2", "2"]
    page.check("#once")
    expect(page.locator("#totals a")).to_have_text(["4", "25%", "25%", "2", "0"])


def test_a_sample_of_the_texts_is_named_as_one(show, monkeypatch):
    monkeypatch.setattr(builder, "DATA_BUDGET", 0)
    monkeypatch.setattr(builder, "LEAST_FOR_TEXTS", 3000)
    page = show(RESULTS, "quotes=all")
    assert page.inner_text("#totals a >> nth=0") == "300"
    assert "Search a sample" in page.inner_text("#search-label")
    assert "holds a sample of the texts" in page.inner_text("#quotes-count")
    page.fill("#search", "visit")
    expect(page.locator("#topics caption")).to_contain_text("sampled texts")


def test_the_label_and_the_focus_stay_and_back_works(show):
    page = show(RESULTS)
    page.focus("#leaders .is-negative .figure")
    page.keyboard.press("Enter")
    expect(page.locator("#quotes-title")).to_be_focused()
    page.select_option("#label", "praise")
    page.focus("#split")
    page.select_option("#split", "stars")
    expect(page.locator(".matrix caption")).to_contain_text("by stars")
    expect(page.locator("#split")).to_be_focused()
    assert set(page.locator(".quote .tag").all_inner_texts()) == {"Praise"}
    page.reload()
    expect(page.locator("#label")).to_have_value("praise")
    page.go_back()
    expect(page.locator("#split")).to_have_value("shop")
    page.focus("#topics .toggle")
    page.keyboard.press("Enter")
    expect(page.locator("#topics .toggle[aria-expanded=true]")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator("#quotes")).to_be_hidden()


def test_labels_without_a_side_each_get_a_list(show):
    page = show(small(("Hot tea", "tea", "angry"), ("Fine tea", "tea", "calm"), ("Teas", "Teas", "calm")))
    assert page.locator("#leaders h2").all_inner_texts() == ["Most angry", "Most calm"]
    assert page.locator("#leaders b").all_inner_texts() == ["33%", "67%"]


def test_no_result_at_all_says_so(show):
    assert show(small(("Nothing",))).inner_text("#topics") == "These reviews gave no result."


def test_a_printed_table_names_its_filters(show):
    page = show(RESULTS, "in.shop=York&once=1")
    page.emulate_media(media="print")
    expect(page.locator("#search")).to_be_hidden()
    assert all(
        "shop: York; exact repeats" in caption for caption in page.locator("caption").all_inner_texts()
    )


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_no_fault(show, scheme):
    page = show(RESULTS, f"{EVERYTHING_OPEN}&once=1")
    page.emulate_media(color_scheme=scheme)
    # Axe would fetch the style sheets, which the page's policy refuses.
    results = Axe().run(page, options={"preload": False})
    assert results.violations_count == 0, results.generate_report()


def test_nothing_is_cut_off_on_a_phone(show):
    page = show(RESULTS.replace({"price": "W" * 60}), EVERYTHING_OPEN)
    page.set_viewport_size({"width": 360, "height": 740})
    parts = page.locator("html, .card, .quote, #leaders li, .shares td, .frame:not(:has(.matrix))")
    too_wide = (
        "all => all.filter(node => node.scrollWidth > node.clientWidth + 1).map(node => node.innerText)"
    )
    assert parts.evaluate_all(too_wide) == []
