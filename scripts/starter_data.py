"""The starter's training data: its sources, each seen some number of times, and texts made from them."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from datasets import DatasetDict
from starter_made import (
    also_overall,
    cut,
    passages,
    reverse_opinions,
    reworded,
    swap_aspects,
    things_reviewed,
    with_terms_as_topics,
)
from starter_reviews import Subject
from starter_sources import FOLDER, SCORED_ON, Unseen, read_sources, text_key
from starter_translations import read_foreign

from hf_absa.core import POLARITIES, Constituent, Example, Parse
from hf_absa.data.rows import to_dataset
from hf_absa.models.base import AbsaProcessor
from hf_absa.text.parsers import load_parser
from hf_absa.text.words import find_words
from hf_absa.training.augmentation import join_clauses
from hf_absa.training.evaluation import load_examples


@dataclass(frozen=True)
class Mixture:
    rounds: dict[str, float]
    """How often each source's texts are seen."""
    in_passages: float
    """The share of the texts that stand beside others."""
    terms_as_topics: float
    after_things: float
    also_overall: float
    """Shares of the sentences, of the names and of the results, for the functions of `starter_made`."""
    swapped: int
    swapped_in_mams: int
    reversed: int
    joined: int
    """How many texts of each kind are made up. These are seen once."""


def build_data(mixture: Mixture, processor: AbsaProcessor, seed: int) -> DatasetDict:
    unseen, generator = Unseen(), random.Random(seed)
    sources = read_sources(FOLDER, unseen)
    texts = {name: [e for subject in parts for e in subject.examples] for name, parts in sources.items()}
    print({name: len(examples) for name, examples in texts.items()})
    terms = sorted({e.text[slice(*a.span)] for e in texts["sentences"] for a in e.aspects})
    made = (e for e in _made_up(texts, terms, mixture, generator) if text_key(e.text) not in unseen.held_out)
    train, rivals = _parsed(list(made), processor), [term.lower() for term in terms]
    for name, subjects in sources.items():
        for subject in subjects:
            for example in _rounds(subject, mixture.rounds[name], mixture, processor, generator, _parsed):
                is_plain = (
                    name == "sentences" and example.aspects and generator.random() < mixture.terms_as_topics
                )
                train.append(with_terms_as_topics(example, rivals, generator) if is_plain else example)
    foreign = read_foreign(unseen) if mixture.rounds.keys() - sources.keys() else {}
    for name, subjects in foreign.items():
        print(name, sum(len(subject.examples) for subject in subjects))
        for subject in subjects:
            train += _flat(list(_rounds(subject, mixture.rounds[name], mixture, processor, generator, _flat)))
    validation = [example for name in SCORED_ON for example in load_examples(name, "validation")]
    # Batched by characters, Chinese would pad everything beside it.
    lengths = list(map(len, processor.tokenizer([example.text for example in train])["input_ids"]))
    rows = to_dataset(train, POLARITIES).add_column("length", lengths)
    return DatasetDict(train=rows, validation=to_dataset(validation, POLARITIES))


def _made_up(
    texts: dict[str, list[Example]], terms: Sequence[str], mixture: Mixture, generator: random.Random
) -> Iterator[Example]:
    groups = [texts["rest14"] + texts["rest16"], texts["lap14"], texts["sentences"]]
    marked = [example for examples in groups for example in examples if example.aspects]
    yield from (swap_aspects(e, terms, generator) for e in generator.sample(marked, mixture.swapped))
    own_terms = [e.text[slice(*a.span)] for e in texts["mams"] for a in e.aspects]
    for example in generator.sample(texts["mams"], mixture.swapped_in_mams):
        yield swap_aspects(example, own_terms, generator)
    yield from reverse_opinions(marked + 2 * groups[0], mixture.reversed, generator)
    # Sentences are joined within one source, as they would be in a review.
    for examples in groups:
        yield from join_clauses(examples, mixture.joined * 2 // 9, generator)
        yield from join_clauses(examples, mixture.joined // 9, generator, clauses=3)


def _rounds(
    subject: Subject,
    rounds: float,
    mixture: Mixture,
    processor: AbsaProcessor,
    generator: random.Random,
    with_trees: Callable[..., list[Example]],
) -> Iterator[Example]:
    """Each round words the topics anew, and gives each text other neighbours."""
    drawn = generator.sample(subject.examples, round(min(rounds, 1) * len(subject.examples)))
    examples: list[Example] = []
    for example in with_trees(drawn, processor):
        segments = processor.segment(replace(example, parse=None))
        examples += cut(example, segments) if len(segments) > 1 else [example]
    things = things_reviewed(subject.examples)
    left = round(max(rounds, 1) * len(examples))
    while left > 0:
        chosen, left = generator.sample(examples, min(left, len(examples))), left - len(examples)
        if mixture.also_overall:
            chosen = [also_overall(example, things, mixture.also_overall, generator) for example in chosen]
        together = round(mixture.in_passages * len(chosen))
        neighbours = sorted(chosen[:together], key=lambda example: example.topics)
        for example in (
            *passages(neighbours, processor.settings.context_words, generator),
            *chosen[together:],
        ):
            yield reworded(example, subject.topics, things, mixture.after_things, generator)


def _parsed(examples: Sequence[Example], processor: AbsaProcessor) -> list[Example]:
    """Once here, and not again in each passage that a text joins."""
    parses = load_parser(processor.settings.parser).parse([example.text for example in examples])
    return [replace(example, parse=parse) for example, parse in zip(examples, parses, strict=True)]


def _flat(examples: Sequence[Example], processor: AbsaProcessor | None = None) -> list[Example]:
    """Only English has a parser, and a tree of one phrase teaches the syntax head nothing."""
    words = (find_words(example.text) for example in examples)
    trees = (Parse(offsets, constituents=(Constituent(0, len(offsets), "S"),)) for offsets in words)
    return [replace(example, parse=tree) for example, tree in zip(examples, trees, strict=True)]
