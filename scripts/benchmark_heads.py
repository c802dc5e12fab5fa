"""Time a model with every head beside the starter, on the same texts, and on one text as it grows.

OMP_NUM_THREADS=1 python scripts/benchmark_heads.py runs/tuples/minilm-asqp-rest16/seed-1
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

from machine import describe_machine

from hf_absa import starter
from hf_absa.inference.loading import load_predictor
from hf_absa.training.evaluation import load_examples

BATCH_SIZE = 32
SENTENCES_OF_A_REVIEW = 5


def seconds(predict: Callable[..., Any], texts: list[str]) -> float:
    started = time.perf_counter()
    predict(texts, batch_size=BATCH_SIZE)
    return time.perf_counter() - started


def measure(folder: str, rounds: int) -> None:
    contenders = [
        load_predictor(starter(), device="cpu"),
        partial(load_predictor(folder, device="cpu"), topics=True, per_opinion=True),
    ]
    sentences = [example.text for example in load_examples("mams", "test")]
    starts = range(0, len(sentences), SENTENCES_OF_A_REVIEW)
    inputs = {
        f"{len(sentences)} sentences": sentences,
        f"The same, as {len(starts)} reviews": [
            " ".join(sentences[start : start + SENTENCES_OF_A_REVIEW]) for start in starts
        ],
        "A quarter of them, as one text": [" ".join(sentences[: len(sentences) // 4])],
        "All of them, as one text": [" ".join(sentences)],
    }
    for predict in contenders:
        seconds(predict, sentences[:BATCH_SIZE])
    print(f"{describe_machine()}. The median of {rounds} rounds.\n")
    print("| Input | Starter | Every head | Ratio |\n| --- | --- | --- | --- |")
    for title, texts in inputs.items():
        turns = [[seconds(predict, texts) for predict in contenders] for _ in range(rounds)]
        plain, whole = map(median, zip(*turns, strict=True))
        print(f"| {title} | {plain:.1f} s | {whole:.1f} s | {whole / plain:.2f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("model", help="A checkpoint trained with --task quads.")
    parser.add_argument("--rounds", type=int, default=9)
    arguments = parser.parse_args()
    measure(arguments.model, arguments.rounds)
