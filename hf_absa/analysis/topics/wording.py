"""Customers' words, made fit to stand in a file and on a page that get passed around."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import regex

from ...core import Result
from ...io.cells import count_words
from ...text.function_words import FUNCTION_WORDS
from ...text.stems import WORD, words_of
from ..reviews.privacy import mask
from .quotes import Quote

MOST_WORDS_OF_A_NAME = 8
_MOST_WORDS_OF_AN_EXAMPLE = 14
_MOST_CHARACTERS = 120
_HANDLE_OR_LINK = regex.compile(r"[@#]\w+|https?://\S+|www\.\S+")
_SEPARATORS = regex.compile(r"[\s,;:：，、\\\"“”()\[\]{}<>|*=_~]+|\.{2,}|…")
_EDGES = regex.compile(r"^[^\w$£€]+|[^\w%]+$")
_LONG_NUMBER = regex.compile(r"\d[\d ./-]{2,}\d|\p{L}\d\d")
_OPENERS = regex.compile(
    r"^(?:(?:and|but|also|however|so|then|plus|although|though|as|because|that|which|the|an?|my|our|their|your"
    r"|(?:it|they|there|this|i|we|he|she)(?: (?:is|are|was|were|am)|['’](?:s|re|m))(?! no\b)) )+",
    regex.IGNORECASE,
)
_LOOSE_END = regex.compile(
    r"(?: (?:and|but|or|as|so|because|which|if|when|though|however|before|since|until|while|&))+$", regex.I
)
_AFTERTHOUGHT = regex.compile(r" (?:for|since|after|before|when|while|because|but|which) .*", regex.I)
_NUMBER = regex.compile(r"(?<!\w)\d")
_OBJECT_FOLLOWS = regex.compile(
    r"\b(?:of|in|into|onto|on|at|to|from|with|for|(?!(?:morning|evening|spring|(?:\w*y|no|some)?thing)\b)\w+ing)"
    r"(?: (?:the|an?|my|our|your|their|this|these))? $",
    regex.IGNORECASE,
)
_FRAGMENT = regex.compile(
    r"^(?:if|when|while|unless|whether|since|or|of|to|with|for|in|on|at|from|by|except|even|only|than|who|what"
    r"|is|are|was|were|be|been|being|making|makes|made)\b|\bnot only\b"
    r"|\b(?:an?|the|my|our|your|their|of|than|is|are|was|were|be|been|has|have|had|very|too|not|no|that|i|we"
    r"|they|for|to|from|at)$",
    regex.IGNORECASE,
)
_NEGATION = regex.compile(
    r"\b(?:no|not|never|none|nothing|without|hardly|barely|cannot|zero|lacks?|too)\b|n['’]t\b",
    regex.IGNORECASE,
)
# After a negation they are part of the point: "not very clean".
_INTENSIFIERS = regex.compile(
    r"(?<!(?:not|n't|n’t|never) )\b(?:very|really|extremely|super|absolutely|incredibly|quite|pretty(?= \w)"
    r"|totally|completely|so(?= (?!that|much|many|far)\w+$)|a (?:little )?bit(?! of)|just|also|simply) ",
    regex.IGNORECASE,
)


def content_words(text: str) -> set[str]:
    return {word.lower() for word in words_of(text)} - FUNCTION_WORDS


class Vocabulary:
    """How the reviews use each word. That tells names of people and brands from ordinary words."""

    def __init__(self, texts: Iterable[tuple[int, str]]) -> None:
        """From texts or quotes, each after the number of its review."""
        self._reviews: dict[str, set[int]] = defaultdict(set)
        self._spellings: dict[str, Counter[str]] = defaultdict(Counter)
        for review, text in texts:
            words = words_of(_HANDLE_OR_LINK.sub(" ", text))
            for word in words:
                self._reviews[word.lower()].add(review)
            # A first word has a capital whatever it is, and so has every word of a shout or a title.
            if any(word == word.lower() for word in words):
                for word in words[words[0].istitle() :]:
                    self._spellings[word.lower()][word] += 1
        capitals = [self._usual(word).istitle() for word in self._spellings if len(self._reviews[word]) > 2]
        self._capitalises_nouns = sum(capitals) > 0.2 * len(capitals)  # As German does.

    def _usual(self, word: str) -> str:
        spellings = self._spellings.get(word.lower())
        return spellings.most_common(1)[0][0] if spellings else word

    def is_common(self, word: str) -> bool:
        return len(self._reviews.get(word.lower(), ())) > 1

    def is_proper(self, word: str) -> bool:
        """Whether it may name a person, a place or a brand."""
        usual = self._usual(word)
        if usual == usual.lower() or regex.fullmatch(r"I(['’]\w+)?", usual):
            return False
        is_abbreviation = usual.rstrip("s").isupper() and len(usual) <= 4
        if is_abbreviation or self._capitalises_nouns:
            return not self.is_common(word)
        return True

    def tidied(self, text: str) -> str | None:
        """In the usual letter case and without separators, or None if it may hold a personal detail."""
        if mask(text) != text or _LONG_NUMBER.search(text):
            return None
        text = _EDGES.sub("", _SEPARATORS.sub(" ", _HANDLE_OR_LINK.sub(" ", text)))
        words = words_of(text)
        if not content_words(text) or len(text) > _MOST_CHARACTERS or any(map(self.is_proper, words)):
            return None
        return " ".join(WORD.sub(lambda word: self._usual(word[0]), text).split())

    def example(self, quote: Quote) -> str | None:
        """The quote, or the heart of it if the whole is too long or names somebody."""
        # A person who is named in small letters is usually the aspect, and a word that no one else uses.
        if not all(map(self.is_common, words_of(quote.result.aspect or ""))):
            return None
        for text in (quote.text, heart_of(quote.result)):
            tidy = self.tidied(text)
            if tidy and count_words(tidy) <= _MOST_WORDS_OF_AN_EXAMPLE:
                return tidy
        return None

    def names(self, quote: Quote) -> list[str]:
        """What a theme could be called after this quote."""
        names = []
        for text in dict.fromkeys([heart_of(quote.result), _AFTERTHOUGHT.sub("", quote.text), quote.text]):
            tidy = self.tidied(text) or ""
            name = _LOOSE_END.sub("", _OPENERS.sub("", _INTENSIFIERS.sub("", tidy)))
            # A sum or a flight number is one review's own.
            is_fit = content_words(name) and not _FRAGMENT.search(name) and not _NUMBER.search(name)
            if is_fit and count_words(name) <= MOST_WORDS_OF_A_NAME:
                names.append(name[0].upper() + name[1:])
        return list(dict.fromkeys(names))


def heart_of(result: Result) -> str:
    """The part of the quote from its aspect to its opinion words, or all of it if it lacks either."""
    quote = result.quote
    if quote is None:
        return ""
    if result.span is None or not result.opinions or result.intent == "request":
        return quote.text
    spans: Sequence[tuple[int, int]] = [result.span, *(opinion.span for opinion in result.opinions)]
    start = min(start for start, _ in spans) - quote.start
    end = max(end for _, end in spans) - quote.start
    # The quote's text is plain, and its offsets are into the text as given. With markup they do not match.
    if start < 0 or end > len(quote.text) or quote.end - quote.start != len(quote.text):
        return quote.text
    # "Not enough legroom" must not become "enough legroom".
    if _NEGATION.search(f"{quote.text[:start]} {quote.text[end:]}"):
        return quote.text
    # "Getting out of the seat is difficult" does not say that the seat is.
    if result.span[0] - quote.start == start and _OBJECT_FOLLOWS.search(quote.text[:start]):
        return quote.text
    # In "a great way to get reviews", the phrase goes on.
    following = words_of(quote.text[end:].lower())[:1]
    if quote.text[end:].startswith(" ") and any(word == "to" or content_words(word) for word in following):
        return quote.text
    return quote.text[start:end]
