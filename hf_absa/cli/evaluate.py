import argparse
import json
import sys
from pathlib import Path

from ..core import AbsaError
from .flags import add_flags

HELP = "Score a model on labelled data, or a checked sheet's own results, as JSON."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    from ..data import ReadOptions

    parser.add_argument("--model", help="A checkpoint, an export, a Hub id or 'starter'. A sheet needs none.")
    parser.add_argument(
        "--dataset",
        required=True,
        action="append",
        help="A benchmark, a file or a prepared dataset. Sheets may be several.",
    )
    parser.add_argument("--split", help="By default the test split, or the whole of a single file.")
    parser.add_argument("--errors", metavar="FILE", help="Write the wrong predictions here, as JSON Lines.")
    parser.add_argument("--compare", metavar="OTHER", help="Another model, for a paired bootstrap interval.")
    parser.add_argument("--batch_size", type=int, help="The most sequences in one batch.")
    parser.add_argument("--device", help="Such as cpu or cuda:1.")
    parser.add_argument("--dtype", help="float32 (the default), float16 or bfloat16.")
    parser.add_argument("--fast", action="store_true", default=None, help="Run in int8, as predict can.")
    add_flags(parser, "reading the data", ReadOptions)


def run(args: argparse.Namespace) -> None:
    if args.model is None:
        _score_sheet(args)
    else:
        args.dataset = args.dataset[-1]
        _score_model(args)


def _score_sheet(args: argparse.Namespace) -> None:
    from ..data.sheet import READING, describe_scores, score_sheet

    given = {name: value for name, value in vars(args).items() if value is not None}
    if others := sorted(given.keys() - {"dataset", *READING}):
        raise AbsaError(f"--{others[0]} needs --model.")
    if name := next((name for name in args.dataset if not Path(name).expanduser().is_file()), None):
        raise AbsaError(f"{name} is no file. Without --model, name a sheet that hf-absa sample wrote.")
    scores = score_sheet(given.pop("dataset"), **given)
    print(json.dumps(scores, indent=2), flush=True)
    print(describe_scores(scores), file=sys.stderr)


def _score_model(args: argparse.Namespace) -> None:
    from ..data import ReadOptions
    from ..inference.loading import load_predictor
    from ..training.evaluation import classify, compare, load_examples, mistakes, score_task
    from ..training.recipe import names, select

    if args.errors and Path(args.errors).resolve() == Path(args.dataset).resolve():
        raise AbsaError(f"--errors would overwrite the dataset, {args.dataset}.")
    examples = load_examples(args.dataset, args.split, **select(vars(args), names(ReadOptions)))
    running = select(vars(args), ["device", "batch_size", "dtype", "fast"])
    predictor = load_predictor(args.model, **running)
    scores, results = score_task(predictor, examples, getattr(args, "task", None))
    examples = [example.named_only() for example in examples]
    if (args.compare or args.errors) and not any(results):
        raise AbsaError(
            "--compare and --errors are about the labels of named aspects, and the data has none."
        )
    if args.compare:
        other = load_predictor(args.compare, **running)
        scores["comparison"] = compare(results, classify(other, examples), examples)
    if args.errors:
        lines = (json.dumps(mistake, ensure_ascii=False) + "\n" for mistake in mistakes(examples, results))
        Path(args.errors).write_text("".join(lines), "utf-8")
    print(json.dumps(scores, indent=2))
