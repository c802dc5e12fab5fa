"""Which language a text is in, and the stems of its words."""

from functools import cache, lru_cache
from typing import Any

import snowballstemmer

ENOUGH_CHARACTERS = 300
_LEAST_BYTES = 20
"""About four English words, or seven Chinese characters."""
_LEAST_CHANCE = 0.6
_STEMMERS = {
    "ar": "arabic", "ca": "catalan", "da": "danish", "de": "german", "el": "greek", "es": "spanish",
    "fi": "finnish", "fr": "french", "hi": "hindi", "hu": "hungarian", "id": "indonesian", "it": "italian",
    "nl": "dutch", "no": "norwegian", "pt": "portuguese", "ro": "romanian", "ru": "russian", "sv": "swedish",
    "tr": "turkish",
}  # fmt: skip


def detect_language(text: str) -> str | None:
    """Its ISO 639-1 code, or None where the text is too short or too mixed to tell.

    >>> [detect_language(text) for text in ("La comida estaba fría y el camarero no vino.", "Pizza ok")]
    ['es', None]
    """
    start = text.strip()[:ENOUGH_CHARACTERS]
    if len("".join(filter(str.isalpha, start)).encode()) < _LEAST_BYTES:
        return None
    language, chance = _identifier().classify(start)
    return language if chance > _LEAST_CHANCE else None


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # The longer codes are mostly dialects, which would take texts from their standard languages.
    identifier.set_languages([code for code in identifier.labels if len(code) == 2])
    return identifier


def stems(phrase: str, language: str | None) -> str | None:
    """None for English, where stems would merge too much, and for a language without a stemmer.

    >>> stems("Habitaciones", "es") == stems("habitación", "es")
    True
    """
    if language not in _STEMMERS:
        return None
    lowered = phrase.replace("İ", "i").replace("I", "ı") if language == "tr" else phrase
    return " ".join(_stem(word, language) for word in lowered.lower().split())


@lru_cache(maxsize=1 << 15)
def _stem(word: str, language: str) -> str:
    stem = snowballstemmer.stemmer(_STEMMERS[language]).stemWord(word)
    # Turkish stacks its endings, and its stemmer leaves "oda" of "odalar" but shortens "oda" itself.
    return _stem(stem, language) if language == "tr" and len(stem) < len(word) else stem
