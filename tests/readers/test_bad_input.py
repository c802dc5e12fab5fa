import json

import pytest

from hf_absa.core import AbsaError
from hf_absa.core.limits import MAX_FILE_BYTES, MAX_TEXT_CHARACTERS
from hf_absa.data.formats.sources import read_source

TABLE = "text,term,label,start,end\nHot tea,tea,good,4,7\n"
NATIVE = '{"text": "Hot tea", "aspects": [{"start": 4, "end": 7, "label": "good"}]}\n'
MARKED = "Hot $T$\ntea\ngood\n"
TUPLES = "Hot tea####[['tea', 'good']]\n"
XML = (
    '<r>\n<sentence><text>Hot tea</text><aspectTerm term="tea" from="4" to="7" polarity="good"/></sentence>\n'
)
WORDS = '{"token": ["Hot", "tea"], "aspects": [{"from": 1, "to": 2, "polarity": "good"}]}\n'

BAD_ROWS = [
    (TABLE + "Old jam,jam,bad,3,6\n", 3, "'jam' is not at 3 to 6.*stands at 4 to 7"),
    (TABLE + "Old jam,bun,bad,,\n", 3, "'bun' is not in the text"),
    (TABLE + "The price,rice,bad,,\n", 3, "as a whole word"),
    (TABLE + "Old jam,,bad,4,9\n", 3, "outside its text of 7"),
    (TABLE + "Old jam,,bad,-3,7\n", 3, "outside its text"),
    (TABLE + "Old jam,,bad,7,4\n", 3, "reversed"),
    (TABLE + "Old jam,,bad,4,4\n", 3, "empty"),
    (TABLE + "Old jam,,bad,3,4\n", 3, "all whitespace"),
    (TABLE + "Old jam,,bad,4,\n", 3, "only one of its two offsets"),
    (TABLE + "Old jam,,bad,,\n", 3, "neither a term nor offsets"),
    (TABLE + "Old jam,jam,bad,4.5,7\n", 3, "not a whole number"),
    (TABLE + "Old, old jam,jam,bad,9,12\n", 3, "6 cells, but the header has 5"),
    ("text,span,label,ordinal\nHot tea,tea,good,0\nOld jam,jam,bad,1\n", 3, "has it 1 times"),
    (NATIVE + '{"text": "Old\n', 2, "not valid JSON"),
    (NATIVE + "7\n", 2, "found 7"),
    (NATIVE + '{"aspects": []}\n', 2, "text is missing"),
    (NATIVE + '{"text": "jam", "aspects": "jam"}\n', 2, "expected a list of aspects"),
    (NATIVE + '{"text": "jam", "aspects": [7]}\n', 2, "found 7"),
    (NATIVE + '{"text": "\\ud83d", "aspects": []}\n', 2, "surrogate"),
    (NATIVE + '{"text": "jam", "aspects": [], "parse": {"starts": [0], "ends": [9]}}\n', 2, "parse's word"),
    (NATIVE + '{"text": ' + "[" * 100_000 + "\n", 2, "nested too deeply"),
    (NATIVE + json.dumps({"text": "a" * (MAX_TEXT_CHARACTERS + 1)}), 2, "longer than 1,000,000"),
    (WORDS + '{"token": ["a", "b"], "head": [2, 1], "aspects": []}\n', 2, "cycle"),
    (WORDS + '{"token": ["a"], "head": [null], "aspects": []}\n', 2, "head is missing"),
    (WORDS + '{"token": ["a"], "aspects": [{"from": 1, "to": 2}]}\n', 2, "not among the text's 1"),
    ("Old $T$\nbad\n" + MARKED, 1, "a term and a label"),
    (MARKED + "Old jam\njam\nbad\n", 4, r"expected a text with \$T\$"),
    (TUPLES + "Old jam####[([5], [0], 'NEG')]\n", 2, "not among the text's 2"),
    (TUPLES + "Old jam####[print('jam')]\n", 2, "is not a list"),
    (TUPLES + "Old jam\n", 2, "expected a text, ####"),
    ("Hot O -100\ntea B-ASP good\n\njam\n", 4, "expected a word"),
    (
        XML + '<sentence><text>jam</text>\n<aspectTerm term="bun" from="0" to="3"/></sentence></r>',
        4,
        "nowhere",
    ),
    (XML + "<sentence/></r>", 3, "has no <text>"),
]


@pytest.mark.parametrize(("content", "line", "cause"), BAD_ROWS, ids=[row[2] for row in BAD_ROWS])
def test_a_bad_row_is_an_error_or_is_skipped_and_counted(read, content, line, cause):
    with pytest.raises(AbsaError, match=f"data, line {line}: .*{cause}"):
        read(content)
    reading = read(content, skip_bad_rows=True)
    assert [(example.text, len(example.aspects)) for example in reading.examples] == [("Hot tea", 1)]
    assert [row.line for row in reading.skipped] == [line]
    assert f"skipped: 1, at line {line}." in reading.notes()[-1]


BAD_FILES = [
    ("", "is empty"),
    ("text,term,label\n", "holds no examples"),
    ("note,term,label\na,a,b\n", "no text column.*'note'.*--text_column"),
    ("text,label\na,b\n", "no aspect column"),
    ("text,term\na,a\n", "no label column"),
    ("text,term,label,Label\na,a,b,c\n", "2 columns named 'label'"),
    ("text,Text,term,label\na,b,a,c\n", "2 columns named 'text'"),
    (TABLE + '"Old jam,jam,bad,4,7\n', "line 3: a quoted cell is not closed"),
    (XML + "<sentence>", "line 3: not valid XML"),
    ('<!DOCTYPE r [<!ENTITY a "tea">]>\n<r>&a;</r>', "line 1: XML entities are not expanded"),
    ('<!DOCTYPE r SYSTEM "other.dtd">\n<r>&a;</r>', "line 1: XML entities are not expanded"),
    ("<a>" * 101, "nested more than 100 deep"),
    ("[" + NATIVE + ",", "ends before the closing"),
    ("a " * 10_001 + "####[['a', 'good']]", "over 10,000 aspects"),
    ("$T$" * 2000 + "\n" + "a" * 2000 + "\n1\n", "longer than 1,000,000"),
    (b"PAR1 cut off", "truncated"),
    (b"PK\x03\x04 cut off", "damaged"),
    (b"\x1f\x8b\x08\x00", "Unpack it first"),
]


@pytest.mark.parametrize(("content", "cause"), BAD_FILES, ids=[row[1] for row in BAD_FILES])
def test_a_bad_file_is_named_with_its_fault(read, content, cause):
    with pytest.raises(AbsaError, match=f"data.*{cause}"):
        read(content)


def test_a_file_past_the_size_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as stream:
        stream.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(AbsaError, match="larger than 2 GB"):
        read_source(tmp_path / "huge.csv")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"label_column": "mood"}, "no column 'mood'"),
        ({"encoding": "klingon"}, "not a text encoding"),
        ({"format": "doc"}, "received 'doc'"),
        ({"label_map": "0:negative"}, "0=negative"),
        ({"label_map": "0=a,0=b"}, "one new name for each label"),
    ],
)
def test_a_bad_option(read, options, message):
    with pytest.raises(AbsaError, match=message):
        read(TABLE, **options)
