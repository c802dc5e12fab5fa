"""The starter's training data: benchmarks, model-labelled sentences, and texts made from both."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from datasets import Dataset, DatasetDict, concatenate_datasets

from hf_absa.core import POLARITIES, Aspect, Example
from hf_absa.data import BENCHMARKS, fetch, load_absa
from hf_absa.data.graphs import attach_graphs
from hf_absa.data.rows import to_dataset
from hf_absa.models.base import AbsaProcessor
from hf_absa.text.lexicon import SIDES, load_lexicon
from hf_absa.training.augmentation import join_clauses
from hf_absa.training.evaluation import load_examples

TRAINED_ON = ("rest14", "lap14", "rest16", "mams")
OPEN_DOMAIN = ("device", "service")
_MARKUP = re.compile(r"\[([^\[\]|]+)\|([-0+])\]")
_PREDICATE = re.compile(
    r" (?:is|are|was|were) (?P<phrase>(?:(?:very|so|really|quite|too|always) )?(?P<word>\w+))"
    r"(?=[.!;]|$|,? (?:but|though|although|and the|and our|and my) |, the )"
)
_LIST_LINK = re.compile(
    r"(?:,|,? and|,? or| &|/| of| on| in| with| for| at) ?(?:the |their |our |my |this )?"
)


@dataclass(frozen=True)
class Mixture:
    benchmark_rounds: int
    """How often each benchmark text is seen."""
    written_rounds: int
    """How often each model-labelled sentence is."""
    swapped: int
    reversed: int
    joined: int
    """How many texts of each kind are made up. These are seen once."""


def read_sentences(folder: Path) -> dict[str, list[Example]]:
    """Each domain's lines, in which an aspect is written `[term|+]`, `[term|0]` or `[term|-]`."""
    return {
        file.stem: [_read_line(line) for line in file.read_text("utf-8").splitlines() if line.strip()]
        for file in sorted(folder.glob("*.txt"))
    }


def _read_line(line: str) -> Example:
    text, *marked = _MARKUP.split(line)
    aspects = []
    for term, sign, after in zip(marked[::3], marked[1::3], marked[2::3], strict=True):
        aspects.append(Aspect(len(text), len(text) + len(term), POLARITIES["-0+".index(sign)]))
        text += term + after
    if "[" in text or "|" in text:
        raise ValueError(f"Broken markup: {line}")
    return Example(text, tuple(aspects))


def open_domain(name: str) -> list[Example]:
    return load_examples(fetch(f"open_domain/{name}.txt"))


def _key(text: str) -> str:
    return re.sub(r"\W", "", text.casefold())


def _held_out_keys() -> set[str]:
    texts = [example.text for name in OPEN_DOMAIN for example in open_domain(name)]
    for name in BENCHMARKS:
        texts += [
            text for split, rows in load_absa(name).items() if split != "train" for text in rows["text"][:]
        ]
    return set(map(_key, texts))


def _unseen(examples: Iterable[Example], seen: set[str]) -> list[Example]:
    kept = []
    for example in examples:
        if (key := _key(example.text)) not in seen:
            seen.add(key)
            kept.append(example)
    return kept


def swap_aspects(example: Example, terms: Sequence[str], generator: random.Random) -> Example:
    """Other terms in the aspects' places, so that the context has to give an aspect away."""
    text, aspects, position = "", [], 0
    for aspect in sorted(example.aspects, key=lambda aspect: aspect.span[0]):
        if aspect.span[0] < position:
            return example
        text += example.text[position : aspect.span[0]]
        term = generator.choice(terms)
        aspects.append(replace(aspect, start=len(text), end=len(text) + len(term)))
        text, position = text + term, aspect.span[1]
    return Example(text + example.text[position:], tuple(aspects))


def reverse_opinions(examples: Sequence[Example], count: int, generator: random.Random) -> list[Example]:
    """Turn "the soup was hot" into "the soup was not hot" or "the soup was bad", and reverse its label."""
    lexicon = load_lexicon("default")
    places = [
        (example, aspect, match)
        for example in examples
        for aspect in example.aspects
        if (match := _PREDICATE.match(example.text, aspect.span[1]))
        and aspect.label is not None
        and lexicon.get(match["word"].lower()) == aspect.label
        # In "the soup and the bread were hot", the soup would keep a label that is no longer true.
        and not any(
            _LIST_LINK.fullmatch(example.text, other.span[1], aspect.span[0]) for other in example.aspects
        )
    ]
    # Only common words, since the rare ones suit only their own aspect.
    uses = Counter((match["word"], aspect.label) for _, aspect, match in places)
    opposites = {side: [word for (word, label), _ in uses.most_common(60) if label != side] for side in SIDES}
    made = []
    for example, aspect, match in generator.choices(places, k=count):
        if generator.random() < 0.6:
            opinion = generator.choice([" not ", " not ", "n't "]) + generator.choice(
                [match["phrase"], match["word"]]
            )
        else:
            opinion = " " + generator.choice(opposites[str(aspect.label)])
        start, end = match.start("phrase") - 1, match.end("phrase")
        shift = len(opinion) - (end - start)
        aspects = [
            replace(other, start=other.span[0] + shift, end=other.span[1] + shift)
            if other.span[0] >= start
            else other
            for other in example.aspects
        ]
        aspects[example.aspects.index(aspect)] = replace(
            aspect, label=POLARITIES[2 - POLARITIES.index(str(aspect.label))]
        )
        made.append(Example(example.text[:start] + opinion + example.text[end:], tuple(aspects)))
    return made


def build_data(sentences: Path, mixture: Mixture, processor: AbsaProcessor, seed: int) -> DatasetDict:
    held_out = _held_out_keys()
    seen = set(held_out)
    # Where Rest14 and Rest16 share a sentence they mark it by different rules, so the first is kept.
    real = {name: _unseen(load_examples(name, "train"), seen) for name in TRAINED_ON}
    written = _unseen((example for lines in read_sentences(sentences).values() for example in lines), seen)
    print({name: len(examples) for name, examples in (real | {"model-labelled": written}).items()})
    # MAMS marks nearly every noun, which would teach the extractor to do so.
    mams = real.pop("mams")
    complete = [example for examples in (*real.values(), written) for example in examples]

    generator = random.Random(seed)
    terms = sorted({example.text[slice(*aspect.span)] for example in written for aspect in example.aspects})
    marked = [example for example in complete if example.aspects]
    made = [swap_aspects(example, terms, generator) for example in generator.sample(marked, mixture.swapped)]
    made += reverse_opinions(marked, mixture.reversed, generator)
    # Sentences are joined within one source, as they would be in a review.
    count = mixture.joined // 3
    for examples in (real["rest14"] + real["rest16"], real["lap14"], written):
        made += join_clauses(examples, count * 2 // 3, generator)
        made += join_clauses(examples, count // 3, generator, clauses=3)

    def prepared(examples: list[Example], *, teaches_extraction: bool = True) -> Dataset:
        rows = attach_graphs(to_dataset(examples, POLARITIES), processor)
        return rows.add_column("teaches_extraction", [teaches_extraction] * len(rows))

    benchmarks = [
        prepared([e for examples in real.values() for e in examples]),
        prepared(mams, teaches_extraction=False),
    ]
    parts = [*benchmarks * mixture.benchmark_rounds, *[prepared(written)] * mixture.written_rounds]
    parts.append(prepared([example for example in made if _key(example.text) not in held_out]))
    validation = [example for name in TRAINED_ON for example in load_examples(name, "validation")]
    return DatasetDict(train=concatenate_datasets(parts), validation=prepared(validation))
