import argparse
import shlex
from typing import Any

from .flags import add_architecture_flags, add_flags
from .ranks import first_rank_speaks

HELP = "Train or fine-tune a model."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    from transformers import TrainingArguments

    from ..data import ReadOptions
    from ..training.recipe import RunOptions

    parser.usage = (
        "%(prog)s [RECIPE] (--encoder NAME | --model DIR) --dataset NAME_OR_FILE --output_dir DIR [flags]"
    )
    parser.add_argument("recipe", nargs="?", help="A YAML file of flags, such as those in hub_configs/.")
    add_flags(parser, "the run", RunOptions)
    add_flags(parser, "reading the data", ReadOptions)
    add_architecture_flags(parser, network=True)
    add_flags(parser, "transformers' TrainingArguments", TrainingArguments)


def run(args: argparse.Namespace) -> None:
    from ..training.recipe import read_recipe
    from ..training.run import run_recipe

    flags = vars(args)
    recipe = read_recipe(name) if (name := flags.pop("recipe")) else {}
    recipe |= flags
    if _teaches(recipe):
        return _teach(**recipe)
    with first_rank_speaks():
        trainer = run_recipe(recipe)
    if trainer.is_world_process_zero():
        scores = trainer.card_scores.get("validation", {})
        shown = (name for name in ("triplet_f1", "quad_f1", "topic_f1", "accuracy") if name in scores)
        print(
            f"Saved to {trainer.args.output_dir}.",
            *(f"Validation {name}: {scores[name]:.4f}." for name in shown),
        )


def _teaches(recipe: dict[str, Any]) -> bool:
    """From an encoder, a sheet is labelled data like any other."""
    from ..data.sheet import READING, is_sheet
    from ..training.recipe import select

    reading = select(recipe, READING)
    return {"model", "output_dir"} <= recipe.keys() and is_sheet(recipe.get("dataset"), **reading)


def _teach(dataset: str, output_dir: str, more_datasets: list[str] | None = None, **settings: Any) -> None:
    from ..training.teaching import teach

    print(outcome := teach([dataset, *(more_datasets or ())], output_dir, **settings))
    topics = " --topics" * bool(outcome.topics)
    print(
        f"Saved to {output_dir}. To use it: hf-absa predict REVIEWS --model {shlex.quote(output_dir)}{topics}"
    )
