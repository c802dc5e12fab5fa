"""The names that a proposed topic may have."""

from collections import Counter
from collections.abc import Iterable, Sequence
from importlib.resources import files

import regex

from ...core import Result
from ...text.languages import detect_language
from ...text.stems import words_of
from ...text.variants import group_variants
from .quotes import OVERALL
from .wording import Vocabulary

_MOST_ASPECTS = 60
_LEAST_SHARE = 0.008
_NAME = regex.compile(r"\p{L}[\w'&/-]*( [\w'&/-]+)?")  # Its \w holds vowel signs, as in Hindi.
_DIGIT = regex.compile(r"\d")
_HANDLE = regex.compile(r"[@#](\w+)")
_SHARE_OF_A_WHOLE = 0.2
"""An aspect stands for the thing reviewed if this share of its results is about it as a whole."""


def usual_topics() -> list[str]:
    """Things and qualities that reviews of many subjects speak of, often without naming them."""
    return files(__package__).joinpath("usual_topics.txt").read_text("utf-8").splitlines()


def candidate_names(
    general: Sequence[str], texts: Sequence[str], reviews: Sequence[Sequence[Result]]
) -> list[str]:
    """The general topics and the commonest aspects, but never the thing reviewed, a brand or a handle.

    Args:
        general: topics for any subject, with "overall" first.
        reviews: the results of each of `texts`, sorted into those topics.
    """
    aspects = count_aspects(result for results in reviews for result in results)
    in_overall = Counter(
        (result.aspect or "").lower() for results in reviews for result in results if result.topic == OVERALL
    )
    leaders = group_variants(Counter([*aspects, *in_overall, *general]))
    as_a_whole = Counter[str]()
    for term, count in in_overall.items():
        as_a_whole[leaders[term]] += count
    wholes = {
        leaders[term]
        for term, count in aspects.items()
        if as_a_whole[leaders[term]] > max(_SHARE_OF_A_WHOLE * count, 1)
    }

    vocabulary = Vocabulary(enumerate(texts))
    handles = {handle.lower() for text in texts for handle in _HANDLE.findall(text)}
    native = [
        results for results, is_native in zip(reviews, _in_main_language(texts), strict=True) if is_native
    ]
    named = []
    for term, count in count_aspects(result for results in native for result in results).most_common():
        # A digit marks a product's name where capitals cannot, as in "A380".
        is_a_name = term in handles or any(map(vocabulary.is_proper, words_of(term))) or _DIGIT.search(term)
        if count > 1 and not is_a_name:
            named.append(term)

    names: dict[str, str] = {}
    for name in [*general, *named[:_MOST_ASPECTS]]:
        if name == OVERALL or leaders.get(name, name) not in wholes:
            names.setdefault(leaders.get(name, name), name)
    return list(names.values())


def rare_names(names: Sequence[str], reviews: Sequence[Sequence[Result]]) -> set[str]:
    """Those that the reviews seldom use. One such as "aisle seat" would take the place of a broad one."""
    aspects = count_aspects(result for results in reviews for result in results)
    leaders = group_variants(aspects + Counter(names))
    uses = Counter[str]()
    for term, count in aspects.items():
        uses[leaders[term]] += count
    return {name for name in names if uses[leaders[name]] < _LEAST_SHARE * aspects.total()}


def count_aspects(results: Iterable[Result]) -> Counter[str]:
    """Those that could name a topic, each by its commonest spelling."""
    terms = Counter((result.aspect or "").lower() for result in results)
    terms = Counter({term: count for term, count in terms.items() if _NAME.fullmatch(term)})
    leaders = group_variants(terms)
    counts = Counter[str]()
    for term, count in terms.items():
        counts[leaders[term]] += count
    return counts


def _in_main_language(texts: Sequence[str]) -> list[bool]:
    """The one to name topics in. English counts tenfold, since the general topics are English."""
    languages = list(map(detect_language, texts))
    counts = Counter(filter(None, languages))
    is_mixed = bool(counts) and max(counts.values()) < 0.9 * counts.total()
    if not is_mixed:
        return [True] * len(texts)
    counts["en"] *= 10
    main = counts.most_common(1)[0][0]
    return [language == main for language in languages]
