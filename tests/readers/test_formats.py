import json

import pytest

from hf_absa.core import Constituent

TEXT = "Señor Li’s crème was rich , the tea cold"
EXPECTED = [(TEXT, [("crème", 11, "POS"), ("tea", 32, "NEG")])]
SPANS = [(11, 16, "crème", "POS"), (32, 35, "tea", "NEG")]
STUDIO = [{"start": start, "end": end, "text": term, "labels": [label]} for start, end, term, label in SPANS]


def dump(value, **settings):
    return json.dumps(value, ensure_ascii=False, **settings) + "\n"


def tagged(term, label):
    tags = {"crème": "B-ASP", "tea": "B-ASP"}
    return "".join(f"{w} {tags.get(w, 'O')} {label if w == term else -100}\n" for w in TEXT.split())


FORMATS = {
    "semeval14": f"""<?xml version="1.0" encoding="UTF-8"?>
<sentences><sentence><text>{TEXT}</text><aspectTerms>
<aspectTerm term="crème" polarity="POS" from="11" to="16"/>
<aspectTerm term="tea" polarity="NEG" from="32" to="35"/>
</aspectTerms></sentence></sentences>
""",
    "semeval16": f"""<Reviews><Review><sentences><sentence><text>{TEXT}</text><Opinions>
<Opinion target="crème" category="A#B" polarity="POS" from="11" to="16"/>
<Opinion target="tea" category="A#B" polarity="NEG" from="32" to="35"/>
</Opinions></sentence></sentences></Review></Reviews>
""",
    "marked": "".join(f"{TEXT.replace(term, '$T$')}\n{term}\n{label}\n" for _, _, term, label in SPANS),
    "atepc": tagged("crème", "POS") + "\n" + tagged("tea", "NEG"),
    "aste": TEXT + "####[([2], [4], 'POS'), ([7], [8], 'NEG')]\n",
    "terms": TEXT + "####[['crème', 'POS'], ['tea', 'NEG']]\n",
    "native": dump({"text": TEXT, "aspects": [{"start": s, "end": e, "label": x} for s, e, _, x in SPANS]}),
    "doccano": dump({"id": 1, "text": TEXT, "label": [[s, e, f"FOOD#{x}"] for s, e, _, x in SPANS]}),
    "doccano entities": dump(
        {"text": TEXT, "entities": [{"start_offset": s, "end_offset": e, "label": x} for s, e, _, x in SPANS]}
    ),
    "label studio": dump(
        [{"data": {"text": TEXT}, "annotations": [{"result": [{"value": span} for span in STUDIO]}]}],
        indent=1,
    ),
    "label studio min": dump([{"text": TEXT, "label": STUDIO}], indent=1),
    "label studio csv": f'text,label\n"{TEXT}","' + json.dumps(STUDIO).replace('"', '""') + '"\n',
    "dualgcn": dump(
        [
            {
                "token": TEXT.split(),
                "aspects": [
                    {"term": ["crème"], "from": 2, "to": 3, "polarity": "POS"},
                    {"term": ["tea"], "from": 7, "to": 8, "polarity": "NEG"},
                ],
            }
        ]
    ),
    "json rows": "".join(dump({"sentence": TEXT, "term": term, "polarity": x}) for _, _, term, x in SPANS),
    "setfit": f'text,span,label,ordinal\n"{TEXT}",crème,POS,0\n"{TEXT}",tea,NEG,0\n',
    "offsets only": f"text\tfrom\tto\tsentiment\n{TEXT}\t11\t16\tPOS\n{TEXT}\t32\t35\tNEG\n",
}

SAVED_AS = {
    "clean": str.encode,
    "no final newline": lambda text: text.rstrip().encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "blank lines around": lambda text: f"\n\n{text}\n \n".encode(),
}


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("format", FORMATS)
def test_every_format_gives_the_same_example_however_it_is_saved(terms, format, saved_as):
    assert terms(SAVED_AS[saved_as](FORMATS[format])) == EXPECTED


@pytest.mark.parametrize("format", sorted(set(FORMATS) - {"atepc"}))
def test_blank_lines_between_lines(terms, format):
    assert terms(FORMATS[format].replace("\n", "\n\n")) == EXPECTED


def test_every_marker_is_filled_and_the_first_is_the_aspect(terms):
    assert terms("Oh $T$ , my $T$\nkettle\n1\n") == [("Oh kettle , my kettle", [("kettle", 3, "1")])]


def test_each_marked_record_stays_one_labelled_aspect(terms):
    assert terms("$T$ !\ntea\n1\n$T$ !\ntea\n0\n") == [("tea !", [("tea", 0, "1"), ("tea", 0, "0")])]


def test_semeval_repeats_merge_and_null_targets_are_counted(read):
    opinions = [
        ("tea", 0, "positive"),
        ("tea", 0, "positive"),
        ("jam", 4, "positive"),
        ("jam", 4, "negative"),
    ]
    tags = "".join(f'<Opinion target="{t}" from="{s}" to="{s + 3}" polarity="{p}"/>' for t, s, p in opinions)
    reading = read(
        f"<r><sentence><text>tea jam</text>{tags}</sentence><sentence><text>Yum &amp; more</text>"
        '<Opinion target="NULL" from="0" to="0" polarity="positive"/></sentence></r>'
    )
    assert [aspect.label for aspect in reading.examples[0].aspects] == ["positive", "conflict"]
    assert (reading.examples[1].text, reading.examples[1].aspects) == ("Yum & more", ())
    assert "(NULL), left out: 1." in " ".join(reading.notes())
    assert "merged into one aspect: 2." in " ".join(reading.notes())


def test_xml_in_the_encoding_that_it_declares(terms):
    xml = '<?xml version="1.0" encoding="windows-1251"?><r><sentence><text>чай</text></sentence></r>'
    assert terms(xml.encode("cp1251")) == [("чай", [])]


def test_a_term_without_offsets_stands_for_each_mention(terms):
    [(_, aspects)] = terms("Rice, price, rice####[['rice', 'POS']]")
    assert aspects == [("Rice", 0, "POS"), ("rice", 13, "POS")]


def test_a_term_listed_for_each_mention_takes_them_in_order(terms):
    [(_, aspects)] = terms("text,term,label\ntea or tea,tea,good\ntea or tea,tea,bad\n")
    assert aspects == [("tea", 0, "good"), ("tea", 7, "bad")]


def test_setfit_ordinal_counts_occurrences_inside_words(terms):
    assert terms("text,span,label,ordinal\nprice of rice,rice,good,1\n")[0][1] == [("rice", 9, "good")]


def test_atepc_joins_the_words_of_an_aspect(terms):
    content = "iced B-ASP Good\ntea I-ASP Good\njam B-ASP -100\n"
    assert terms(content) == [("iced tea jam", [("iced tea", 0, "Good")])]


def test_label_studio_choices_cancellations_and_disagreement(terms):
    def annotation(choice, **more):
        span = {"start": 0, "end": 3, "text": "Tea"}
        values = [span | {"labels": ["Aspect"]}, span | {"choices": [choice]}]
        return {"result": [{"id": "r", "value": value} for value in values], **more}

    tasks = [
        {
            "data": {"note": "Tea!"},
            "annotations": [annotation("good"), annotation("bad", was_cancelled=True)],
        },
        {"data": {"note": "Tea?"}, "annotations": [annotation("good"), annotation("bad")]},
    ]
    assert terms(dump(tasks)) == [("Tea!", [("Tea", 0, "good")]), ("Tea?", [("Tea", 0, "conflict")])]


def test_dualgcn_keeps_its_arcs(read):
    entry = {"token": ["Hot", "tea"], "head": [2, 0], "deprel": ["amod", "ROOT"], "aspects": []}
    parse = read(dump([entry])).examples[0].parse
    assert (parse.offsets, parse.heads, parse.relations) == (((0, 3), (4, 7)), (1, -1), ("amod", "ROOT"))


def test_bisyn_keeps_its_arcs_and_phrases(read):
    entry = {
        "token": ["the", "tea", "cooled"],
        "dep_head": [1, 2, -1],
        "con_head": [-1, 0, 1, 2, 2, 1, 5],
        "con_mapnode": ["TOP[N]", "S[N]", "NP[N]", "the", "tea", "VP[N]", "cooled"],
        "aspects": [],
    }
    parse = read(dump([entry])).examples[0].parse
    assert parse.heads == (1, 2, -1)
    assert parse.constituents == ((0, 3, "S"), (0, 2, "NP"), (2, 3, "VP"))


def test_a_column_of_bracketed_trees(read):
    reading = read("text,term,label,tree\nThe tea cooled,tea,bad,(S (NP The tea) (VP cooled))\n")
    assert Constituent(0, 2, "NP") in reading.examples[0].parse.constituents


def test_arts_entries_keep_their_group(read):
    entry = {"sentence": "Hot tea", "term": "tea", "polarity": "positive", "id": "7", "from": 4, "to": 7}
    reading = read(dump({"7": entry, "7_adv1": entry | {"sentence": "Bad tea"}}, indent=1))
    assert [(e.text, e.aspects[0].group) for e in reading.examples] == [("Hot tea", "7"), ("Bad tea", "7")]


@pytest.mark.parametrize("text", ["cre\u0300me soup", "cafe\u0301 soup"])
def test_a_span_that_cuts_a_word_is_kept_and_reported(read, text):
    reading = read(
        dump({"text": text, "label": [[0, len(text) - 6, "POS"], [len(text) - 4, len(text), "POS"]]})
    )
    assert len(reading.examples[0].aspects) == 2
    assert reading.notes() == ["Spans that start or end inside a word, kept: 1. The first is at line 1."]
