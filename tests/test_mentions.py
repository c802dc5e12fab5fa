import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hf_absa.text.mentions import find_mentions, fold


@pytest.mark.parametrize(
    ("text", "term", "expected"),
    [
        ("Lunch service shone; dinner service dragged", "service", [(6, 13), (28, 35)]),
        ("The price of the rice", "rice", [(17, 21)]),
        ("BATTERY  life is poor", "battery life", [(0, 13)]),
        ("Decor/music-lovely", "music", [(6, 11)]),
        ("😍 pizza👍🏽", "pizza", [(2, 7)]),
        ("屏幕很清晰但是电池不耐用", "电池", [(7, 9)]),
        ("Die Straße ist laut", "STRASSE", [(4, 10)]),
        ("İyi soup", "soup", [(4, 8)]),
        ("KALİTE iyi, FIRIN kötü", "kalite", [(0, 6)]),
        ("KALİTE iyi, FIRIN kötü", "fırın", [(12, 17)]),
        ("الطعام جيد والخدمة بطيئة", "خدمة", [(14, 18)]),
        ("الطعام جيد والخدمة بطيئة", "الخدمة", [(12, 18)]),
        ("الطَّعام جيد", "الطعام", [(0, 8)]),
        ("البحر جميل", "حر", []),
        ("the chef’s menu", "chef's", [(4, 10)]),
        ("wine\u200blist\n", "wine list", [(0, 9)]),
        ("C++ (beta) rocks", "c++ (beta)", [(0, 10)]),
        ("cafe\u0301", "cafe", []),
        ("Nice place", "wifi", []),
        ("Nice place", " ", []),
    ],
)
def test_whole_word_mentions(text, term, expected):
    assert find_mentions(text, term) == expected


@pytest.mark.parametrize("text_form", ["NFC", "NFD"])
@pytest.mark.parametrize("term_form", ["NFC", "NFD"])
def test_normal_form_makes_no_difference(text_form, term_form):
    text = unicodedata.normalize(text_form, "the café’s crème")
    [(start, end)] = find_mentions(text, unicodedata.normalize(term_form, "crème"))
    assert text[start:end] == unicodedata.normalize(text_form, "crème")


@given(st.text("aAßé\u0301 \t\u200b电-", max_size=12), st.text("aßé 电-", max_size=3))
def test_mentions_spell_the_term_and_do_not_overlap(text, term):
    previous = 0
    for start, end in find_mentions(text, term):
        assert previous <= start < end
        assert fold(text[start:end]) == fold(term)
        previous = end
