"""Keep each review's results as a few numbers, with as many texts as a page can hold."""

from array import array
from collections.abc import Mapping, Sequence
from functools import cache, partial
from itertools import pairwise

from ...core import Result
from ...text.mentions import fold
from ...text.variants import group_variants
from ..reviews.columns import ChosenColumns
from ..reviews.privacy import mask
from ..reviews.reading import Review
from ..reviews.repeats import Repeats
from .contents import About, Contents, compress
from .names import Coded, Names, ignoring_case
from .polarity import signs
from .rivals import Rivals
from .shown import ShownResult, show
from .texts import HeldTexts

# In compressed bytes. The page writes three as four characters.
DATA_BUDGET = 3_500_000
LEAST_FOR_TEXTS = 300_000

_REVIEW_FACTS = ("file", "row", "results", "blank", "foreign", "checked")


class Report:
    """`add` every review in the order that `Columns` saw them, blank ones too, and then `finish`."""

    def __init__(self, labels: Sequence[str] = ()) -> None:
        # One entry for each review.
        self._reviews = {fact: array("I") for fact in _REVIEW_FACTS}
        self._languages = Names()
        self._repeats = Repeats()
        self._texts = HeldTexts()
        # One entry for each result.
        self._label_codes = array("H")
        self._topics = Names()
        self._themes = Names()
        self._aspects = Names()
        self._intents = Names()
        self._rivals = Rivals()

        self._labels = {label: code for code, label in enumerate(labels)}
        self._aspect_languages: dict[str, str] = {}
        self._has_quotes = False
        # A theme is named in the reviews' own words, so it may hold a phone number.
        self._masked = cache(mask)

    def add(
        self,
        review: Review,
        results: Mapping[str | None, Sequence[Result]],
        *,
        language: str | None = None,
        is_foreign: bool = False,
        file: int = 0,
        is_checked: bool = False,
    ) -> None:
        """
        Args:
            review: its `values` are the input's cells, with no column of results.
            results: under the keys of `review.texts`. Those with no label are skipped.
            language: the review's, if it could be told.
            is_foreign: whether the model lacks that language.
            file: its file's place in `About.files`.
            is_checked: whether a person has checked or corrected these results.
        """
        shown = show(review.texts, results)
        for result in shown.results:
            self._add_result(result, language)
        self._rivals.add_review(shown.text, (result.rival for result in shown.results))
        if not review.is_blank:
            self._texts.add(len(self._reviews["row"]), shown, is_checked=is_checked)
        self._repeats.add(review)
        self._languages.add(language)
        self._reviews["file"].append(file)
        self._reviews["row"].append(review.number)
        self._reviews["results"].append(len(shown.results))
        self._reviews["blank"].append(review.is_blank)
        self._reviews["foreign"].append(is_foreign)
        self._reviews["checked"].append(is_checked)

    def _add_result(self, shown: ShownResult, language: str | None) -> None:
        result = shown.result
        self._label_codes.append(self._labels.setdefault(str(result.label), len(self._labels)))
        self._topics.add(result.topic)
        self._themes.add(self._masked(result.theme or ""))
        self._aspects.add(shown.aspect)
        self._intents.add(result.intent)
        self._has_quotes |= result.quote is not None
        if language and language != "en":
            self._aspect_languages.setdefault(shown.aspect, language)

    def finish(self, columns: ChosenColumns, about: About) -> Contents:
        """`columns` are the dates, ratings and groups that `Columns.choose` gave."""
        rows = self._reviews["row"]
        reviews = {
            **self._reviews,
            "row": [row - before for before, row in pairwise([0, *rows])],  # Steps of one compress well.
            "repeat": self._repeats.distances(),
        }
        figures = compress(
            {
                **columns,
                "files": about.files,
                "model": about.model,
                "remarks": about.remarks,
                "accuracy": about.accuracy,
                "whyNoThemes": about.why_no_themes,
                "newThemes": [mask(name) for name in about.new_themes],
                "hasQuotes": self._has_quotes,
                "reviews": reviews,
                "languages": self._languages.coded(ignoring_case),
                "labels": {"names": list(self._labels), "codes": self._label_codes},
                "signs": signs(list(self._labels)),
                "topics": self._coded_topics(about.topics),
                "themes": self._themes.coded(ignoring_case),
                "aspects": self._aspects.coded(partial(group_variants, languages=self._aspect_languages)),
                "intents": self._intents.coded(ignoring_case),
                "rivals": self._rivals.coded(),
            }
        )
        return Contents(figures, self._texts.within(max(DATA_BUDGET - len(figures), LEAST_FOR_TEXTS)))

    def _coded_topics(self, looked_for: Sequence[str]) -> Coded:
        topics = self._topics.coded(ignoring_case)
        found = set(map(fold, topics["names"]))
        topics["names"] += [name for name in looked_for if fold(name) not in found]
        return topics
