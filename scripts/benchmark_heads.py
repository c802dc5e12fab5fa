"""Time what topics add to the starter, on the same texts, and on one text as it grows.

OMP_NUM_THREADS=1 python scripts/benchmark_heads.py
"""

import argparse
import time
from functools import partial
from statistics import median
from typing import Any

from machine import describe_machine

from hf_absa.inference.loading import load_predictor
from hf_absa.training.evaluation import load_examples

BATCH_SIZE = 32
SENTENCES_OF_A_REVIEW = 5


def seconds(predictor: Any, texts: list[str], **keywords: Any) -> float:
    started = time.perf_counter()
    predictor(texts, batch_size=BATCH_SIZE, **keywords)
    return time.perf_counter() - started


def measure(model: str, rounds: int) -> None:
    timed = partial(seconds, load_predictor(model, device="cpu"))
    examples = load_examples("mams", "test")
    sentences = [example.text for example in examples]
    names = list(dict.fromkeys(e.text[a.start : a.end] for e in examples for a in e.aspects))
    starts = range(0, len(sentences), SENTENCES_OF_A_REVIEW)
    inputs = {
        f"{len(sentences)} sentences": sentences,
        f"The same, as {len(starts)} reviews": [
            " ".join(sentences[start : start + SENTENCES_OF_A_REVIEW]) for start in starts
        ],
        "A quarter of them, as one text": [" ".join(sentences[: len(sentences) // 4])],
        "All of them, as one text": [" ".join(sentences)],
    }
    timed(sentences[:BATCH_SIZE], topics=names[:5])
    print(f"{describe_machine()}. The median of {rounds} rounds.\n")
    print("| Input | No topics | 5 topics | 50 topics |\n| --- | --- | --- | --- |")
    for title, texts in inputs.items():
        turns = [[timed(texts, topics=own) for own in (None, names[:5], names[:50])] for _ in range(rounds)]
        print(f"| {title} |", *(f"{median(times):.1f} s |" for times in zip(*turns, strict=True)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("model", nargs="?", default="starter", help="A checkpoint with a topics head.")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    measure(arguments.model, arguments.rounds)
