from hypothesis import given
from hypothesis import strategies as st

from hf_absa.core import Constituent, Parse
from hf_absa.text.alignment import gap_depths, slice_parse, split_parse
from hf_absa.text.segmentation import segment_text
from hf_absa.text.words import find_words
from tests.strategies import quick, spans


def pieces(text, whole_words=0):
    return [segment.text for segment in segment_text(text, [], whole_words=whole_words, window_words=128)]


def test_sentences():
    text = 'St. Malo’s tea (4.5 oz. a cup) is fine!! "Really." a line\nthat wraps\nPros: size\n\n很好。不错'
    assert pieces(text) == [
        "St. Malo’s tea (4.5 oz. a cup) is fine!!",
        '"Really."',
        "a line\nthat wraps",
        "Pros: size",
        "很好。",
        "不错",
    ]


def test_other_scripts_end_their_sentences_by_unicodes_rules():
    assert pieces("أين الخدمة؟ الطعام بارد. खाना अच्छा था। 「高い！」安い") == [
        "أين الخدمة؟",
        "الطعام بارد.",
        "खाना अच्छा था।",
        "「高い！」",
        "安い",
    ]


def test_a_short_text_is_read_whole():
    assert pieces("I had tea. It was cold.", whole_words=8) == ["I had tea. It was cold."]
    assert pieces("I had tea. It was cold.", whole_words=7) == ["I had tea.", "It was cold."]


@quick
@given(st.data())
def test_no_aspect_and_no_word_is_lost(data):
    text = (
        "".join(
            data.draw(st.lists(st.sampled_from(["tea ", "is", " ", ". ", "\n", "好", "No "]), max_size=60))
        )
        + "x"
    )
    words = find_words(text)
    aspects = [
        (words[a][0], words[b - 1][1]) for a, b in data.draw(st.lists(spans(len(words), 8), max_size=5))
    ]
    segments = segment_text(text, aspects, whole_words=data.draw(st.sampled_from([0, 6])), window_words=8)

    scored = [
        (i, (s.start + a, s.start + b))
        for s in segments
        for i, (a, b) in zip(s.aspect_ids, s.aspects, strict=True)
    ]
    assert sorted(scored) == list(enumerate(aspects))
    owned = [s.start + a for s in segments for a, _ in find_words(s.text) if s.owned[0] <= a < s.owned[1]]
    assert sorted(owned) == [start for start, _ in words]
    assert all(text.startswith(s.text, s.start) and len(find_words(s.text)) <= 8 for s in segments)


PARSE = Parse(
    ((0, 13), (14, 16), (17, 21)),
    (1, -1, 1),
    ("nsubj", "ROOT", "acomp"),
    (Constituent(0, 3, "S"), Constituent(1, 3, "VP")),
)


def test_a_word_is_cut_at_an_aspects_border():
    assert split_parse(PARSE, [(4, 13)]) == Parse(
        ((0, 4), (4, 13), (14, 16), (17, 21)),
        (2, 0, -1, 2),
        ("nsubj", "goeswith", "ROOT", "acomp"),
        (Constituent(0, 4, "S"), Constituent(2, 4, "VP")),
    )


def test_a_slice_of_a_parse():
    assert slice_parse(PARSE, 14, 21).heads == (-1, 0)
    assert slice_parse(PARSE, 17, 21).offsets == ((0, 4),)


def test_depths_between_other_words():
    assert gap_depths(PARSE) == [1, 2, 0]
    assert gap_depths(PARSE, [(0, 4), (4, 13), (14, 16), (17, 19), (19, 21)]) == [1, 1, 2, 2, 0]
