"""A word-list model with the pipeline's contract, and the command line run on it.

As a program, `python -m tests.analysis.fake_model ARGUMENTS` is `hf-absa predict ARGUMENTS`. It dies without
warning when it meets the text in $DIE_AT, and notes each rank that scored something in the folder $TRACE.
"""

import argparse
import os
import re
import sys
from pathlib import Path
from types import SimpleNamespace

from hf_absa.cli import predict
from hf_absa.text.mentions import find_mentions

ASPECTS = re.compile(
    r"\b(batter(y|ies)|screen|keyboard|sound|price|service|food|crème|app|design|delivery|fan|strap|part\d+)\b",
    re.I,
)
OPINIONS = re.compile(
    r"\b(?:(great|good|lovely|excellent|wonderful|beautiful|bright|fast|quick)|"
    r"(bad|poor|awful|rude|weak|loud|noisy|useless|buggy|slow))\b",
    re.I,
)


class FakeModel:
    def __init__(
        self, *, labels=("negative", "neutral", "positive"), extracts=True, version="1", before=None
    ):
        self.labels, self.extracts, self.version = list(labels), extracts, version
        self.before = before
        self.seen = []

    def __call__(self, inputs, top_k=1):
        texts = [item if isinstance(item, str) else item["text"] for item in inputs]
        if self.before:
            self.before(texts)
        self.seen += texts
        return [self._answer(item, top_k) for item in inputs]

    def _answer(self, item, top_k):
        if isinstance(item, str):
            assert self.extracts
            return [self._finding(item, *match.span(), top_k) for match in ASPECTS.finditer(item)]
        findings = []
        for aspect in item["aspects"]:
            spans = find_mentions(item["text"], aspect) if isinstance(aspect, str) else [aspect]
            findings += [self._finding(item["text"], *span, top_k) for span in spans]
            if not spans:
                findings.append({"aspect": aspect, "start": None, "end": None, "label": None, "score": None})
        return findings

    def _finding(self, text, start, end, top_k):
        near = min(OPINIONS.finditer(text), key=lambda match: abs(match.start() - start), default=None)
        label = self.labels[1 if near is None else 2 if near[1] else 0]
        score = 0.912345678 if near else 0.5
        finding = {"aspect": text[start:end], "start": start, "end": end, "label": label, "score": score}
        finding["opinions"] = [{"word": near[0], "start": near.start(), "end": near.end()}] if near else []
        if top_k is None:
            finding["scores"] = {name: score if name == label else (1 - score) / 2 for name in self.labels}
        return finding


def loading_module(default):
    """Stands in for `hf_absa.inference.loading`."""

    def pick(model):
        return model if isinstance(model, FakeModel) else default

    return SimpleNamespace(
        load_predictor=lambda model, **_: pick(model), model_fingerprint=lambda m: pick(m).version
    )


def run_command(*arguments):
    parser = argparse.ArgumentParser()
    predict.add_arguments(parser)
    predict.run(parser.parse_args(list(map(str, arguments))))


def _obey_environment(texts):
    if os.environ.get("DIE_AT") in texts:
        os._exit(9)
    if "TRACE" in os.environ:
        with Path(os.environ["TRACE"], os.environ.get("RANK", "0")).open("a") as trace:
            trace.write(f"{len(texts)}\n")


if __name__ == "__main__":
    sys.modules["hf_absa.inference.loading"] = loading_module(FakeModel(before=_obey_environment))
    run_command(*sys.argv[1:])
