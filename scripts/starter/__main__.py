"""Rebuild a starter, from its data to the package's weights and card.

    python -m scripts.starter large --data FOLDER --bf16

FOLDER holds the data that has no single source: unlabelled/*.jsonl.gz, topics/, intents/ and reviews/. Each
stage is kept under --runs-dir, and is not trained again. Build `large` first: it teaches the others.
"""

import argparse
from pathlib import Path

from hf_absa.inference.starter_model import STARTERS
from hf_absa.inference.starter_model.packing import Additions

from .averaging import save_mean
from .distilling import distilled_subjects
from .mixture import Sources, draw_texts
from .recipe import RECIPES, Recipe
from .shipping import ship
from .training import first_additions, new_processor, train_stage


def train(recipe: Recipe, folder: Path, args: argparse.Namespace) -> Path:
    """Gives the last stage's packed folder."""
    previous = None
    folder.mkdir(parents=True, exist_ok=True)
    for number, stage in enumerate(recipe.stages[: args.stages], 1):
        packed = folder / f"stage-{number}"
        if not packed.exists():
            sources = Sources(args.data, multilingual=recipe.multilingual)
            if "distilled" in stage.mixture.rounds:
                labels = folder / "distilled.jsonl"
                sources.subjects["distilled"] = distilled_subjects(
                    labels, sources, args.data, recipe.distilled_reviews
                )
            texts = draw_texts(stage.mixture, sources, new_processor(recipe), seed=number)
            start = Additions.load(previous) if previous else first_additions(recipe, folder / "start")
            trained = folder / f"stage-{number}-alone" if stage.averaged_with_start else packed
            train_stage(recipe, stage, start, texts, trained, seed=number, bf16=args.bf16)
            if stage.averaged_with_start:
                save_mean(start, trained, packed, recipe.encoder)
        previous = packed
    assert previous is not None
    return previous


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("starter", choices=list(STARTERS))
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--bf16", action="store_true", help="For a GPU, or a CPU with AVX512-BF16.")
    parser.add_argument("--runs-dir", type=Path, default=Path("runs/starter"))
    parser.add_argument("--recipe", type=Path, help="In place of the starter's own, for a trial.")
    parser.add_argument("--stages", type=int, help="Stop after this many, and leave the package as it is.")
    args = parser.parse_args()
    path = args.recipe or RECIPES / f"{args.starter}.yaml"
    recipe = Recipe.read(path)
    trained = train(recipe, args.runs_dir / path.stem, args)
    if args.stages is None:
        ship(args.starter, recipe, trained, args.data, bf16=args.bf16)


if __name__ == "__main__":
    main()
