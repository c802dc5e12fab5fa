"""Read static word vectors from a GloVe or word2vec text file, or from a spaCy model."""

import re
import unicodedata
import warnings
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...core import AbsaError
from ...io.text import read_lines
from ...text.parsers import parser_version
from ...text.parsers.spacy import load_spacy

MAX_WORDS = 400_000
_SPACY_NAME = re.compile(r"[a-z]{2,3}_(core|ent|dep)_[a-z]+_(sm|md|lg)")


class WordVectors(NamedTuple):
    words: list[str]
    """In lower case."""
    rows: np.ndarray
    """`[words]`, each word's row of the table."""
    table: np.ndarray
    """`[vectors, size]`."""


def names_vectors(name: str | Path) -> bool:
    path = Path(name)
    is_spacy = _SPACY_NAME.fullmatch(str(name)) or (path / "config.cfg").is_file()
    return bool(is_spacy) or path.is_file() or path.suffix.lower() in {".txt", ".vec"}


def load_vectors(name: str | Path) -> WordVectors:
    """The last source is remembered, since the model and its processor both ask for it."""
    stamp = str(Path(name).stat().st_mtime_ns) if Path(name).is_file() else parser_version(str(name))
    return _load(str(name), stamp)


@lru_cache(maxsize=1)
def _load(name: str, stamp: str) -> WordVectors:
    if Path(name).is_file() or Path(name).suffix.lower() in {".txt", ".vec"}:
        words, table = _read_text(name)
        return _in_lower_case(zip(words, range(len(words)), strict=True), table)
    vocabulary = load_spacy(name, exclude=["tagger", "parser", "ner", "lemmatizer"]).vocab
    if not vocabulary.vectors.key2row:
        raise AbsaError(f"The spaCy model {name} has no word vectors. Try en_core_web_md.")
    entries = ((vocabulary.strings[key], row) for key, row in vocabulary.vectors.key2row.items())
    return _in_lower_case(entries, np.asarray(vocabulary.vectors.data, np.float32))


def _in_lower_case(entries: Iterable[tuple[str, int]], table: np.ndarray) -> WordVectors:
    """A word's lower-case spelling gives its vector if it has one, and else its first spelling does."""
    rows: dict[str, int] = {}
    for word, row in entries:
        folded = unicodedata.normalize("NFC", word).lower()
        if folded == word or folded not in rows:
            rows[folded] = row
    used, renumbered = np.unique(list(rows.values()), return_inverse=True)
    return WordVectors(list(rows), renumbered.astype(np.int32), table[used])


def _read_text(path: str) -> tuple[list[str], np.ndarray]:
    words: list[str] = []
    vectors: list[np.ndarray] = []
    size = 0
    for number, line in read_lines(path, "utf-8"):
        parts = line.strip(" \t\r\n").replace("\t", " ").split(" ")
        parts = [part for part in parts if part]
        if not parts:
            continue
        if not size:
            is_header = len(parts) == 2 and all(map(str.isdecimal, parts))
            size = int(parts[1]) if is_header else len(parts) - 1
            if is_header:
                continue
        if len(words) == MAX_WORDS:
            warnings.warn(f"Only the first {MAX_WORDS:,} words of {path} are used.", stacklevel=2)
            break
        vectors.append(_vector(parts, size, f"{path}, line {number}"))
        # The largest GloVe file has a few words with spaces in them.
        words.append(" ".join(parts[:-size]))
    if not words:
        raise AbsaError(f"{path} holds no word vectors.")
    return words, np.stack(vectors)


def _vector(parts: list[str], size: int, place: str) -> np.ndarray:
    problem = AbsaError(
        f"{place}: expected a word and {size or 'its'} numbers, as in a GloVe or word2vec text file."
    )
    if not 0 < size < len(parts) or (
        len(parts) > size + 1 and re.fullmatch(r"-?\d*\.\d+(e-?\d+)?", parts[-size - 1])
    ):
        raise problem
    try:
        vector = np.array(parts[-size:], np.float32)
    except ValueError:
        raise problem from None
    if not np.isfinite(vector).all():
        raise problem
    return vector
