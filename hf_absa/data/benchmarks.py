"""The standard benchmarks: their files, who made them and on what terms."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..io.downloads import pinned_files

_NO_TERMS = "The source states no terms."
_SEMEVAL_TERMS = (
    "The repository that hosts the files is under the MIT licence and states no terms for the data. "
    "SemEval's own terms may apply."
)


@dataclass(frozen=True)
class DataDescription:
    """What a card says about data. All of it is plain text, to be escaped where it is shown."""

    name: str
    credit: str
    terms: str


@dataclass(frozen=True)
class Benchmark:
    title: str
    files: Mapping[str, str]
    """The pinned file of each published split."""
    credit: str
    terms: str
    marks_all: bool = True
    """False where a text may have aspects besides those that are marked."""

    @property
    def checksums(self) -> list[str]:
        return [pinned_files()[file]["sha256"] for file in self.files.values()]


def _semeval(year: int, task: int, domain: str, train: str, test: str) -> Benchmark:
    folder = f"semeval{year % 100}"
    return Benchmark(
        f"SemEval-{year} {domain}",
        {"train": f"{folder}/{train}", "test": f"{folder}/{test}"},
        f"Pontiki et al. {year}, SemEval-{year} Task {task}.",
        _SEMEVAL_TERMS,
    )


BENCHMARKS = {
    "mams": Benchmark(
        "MAMS-ATSA",
        {"train": "mams/train.xml", "validation": "mams/val.xml", "test": "mams/test.xml"},
        "Jiang et al. 2019, MAMS.",
        "Apache-2.0.",
    ),
    "rest14": _semeval(2014, 4, "restaurants", "Restaurants_Train_v2.xml", "Restaurants_Test_Gold.xml"),
    "lap14": _semeval(2014, 4, "laptops", "Laptop_Train_v2.xml", "Laptops_Test_Gold.xml"),
    "rest15": _semeval(
        2015, 12, "restaurants", "ABSA-15_Restaurants_Train_Final.xml", "ABSA15_Restaurants_Test.xml"
    ),
    "rest16": _semeval(
        2016, 5, "restaurants", "ABSA16_Restaurants_Train_SB1_v2.xml", "EN_REST_SB1_TEST.xml.gold"
    ),
    "twitter": Benchmark(
        "Twitter",
        {"train": "twitter/train.raw", "test": "twitter/test.raw"},
        "Dong et al. 2014.",
        _NO_TERMS,
        marks_all=False,
    ),
    "arts": Benchmark(
        "ARTS restaurants",
        {"test": "arts/rest_test_enriched.json"},
        "Xing et al. 2020, ARTS, made from the SemEval-2014 restaurants of Pontiki et al. 2014.",
        _NO_TERMS,
        marks_all=False,
    ),
}


def benchmark_name(source: Any) -> str | None:
    """The key of the benchmark that `source` names. A file of the same name is reached as ./name."""
    return source.lower() if isinstance(source, str) and source.lower() in BENCHMARKS else None
