import pytest

from hf_absa import AbsaError
from hf_absa.text.lexicon import load_lexicon


def test_the_default_has_vaders_words_and_review_words():
    lexicon = load_lexicon("default")
    assert [lexicon.get(word) for word in ("love", "abrasive", "table")] == ["positive", "negative", None]


def test_hu_and_lius(public_data):
    lexicon = load_lexicon("hu-liu")
    assert (lexicon["promptly"], lexicon["naïve"]) == ("positive", "negative")
    assert "envious" not in lexicon  # It is on both lists.


def test_a_folder_of_lists(tmp_path):
    (tmp_path / "positive-words.txt").write_bytes("; a comment\r\n\r\n Crisp \r\nsoigné".encode("cp1252"))
    with pytest.raises(AbsaError, match=r"negative-words\.txt"):
        load_lexicon(str(tmp_path))
    (tmp_path / "negative-words.txt").write_text("")
    with pytest.raises(AbsaError, match="holds no words"):
        load_lexicon(str(tmp_path))
    (tmp_path / "negative-words.txt").write_text("soggy\n", "utf-16")
    assert load_lexicon(str(tmp_path)) == {"crisp": "positive", "soigné": "positive", "soggy": "negative"}
