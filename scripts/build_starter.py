"""Rebuild the starter.

python scripts/build_starter.py train runs/starter    # then compare thresholds on validation data
python scripts/build_starter.py pack runs/starter     # into the package, with its scores and its card
"""

import argparse
import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from starter_data import OPEN_DOMAIN, TRAINED_ON, Mixture, build_data, open_domain

from hf_absa import YoroConfig, YoroProcessor
from hf_absa.cards import CardFacts, write_model_card
from hf_absa.core import POLARITIES
from hf_absa.inference.loading import load_predictor
from hf_absa.inference.starter_model import PACKED
from hf_absa.inference.starter_model.packing import pack, unpack
from hf_absa.metrics import expected_calibration_error
from hf_absa.training.evaluation import classify, load_examples, score
from hf_absa.training.recipe import read_recipe
from hf_absa.training.run import run_recipe

ROOT = Path(__file__).parents[1]
_MEASURES = {"device": ["pair_f1"], "service": ["pair_f1"], "mams": ["macro_f1"], "arts": ["robustness"]}


def train(recipe_file: Path, folder: Path) -> None:
    recipe = read_recipe(recipe_file)
    processor = YoroProcessor(whole_text_words=recipe["whole_text_words"])
    data = build_data(
        recipe_file.with_name("sentences"), Mixture(**recipe.pop("mixture")), processor, recipe["seed"]
    )
    run_recipe(recipe | {"output_dir": str(folder), "resume_from_checkpoint": "true"}, data)


def compare_thresholds(folder: Path) -> None:
    predictor = load_predictor(folder)
    sets = {name: open_domain(name) for name in OPEN_DOMAIN}
    sets |= {name: load_examples(name, "validation") for name in ("rest14", "lap14")}
    given = {name: classify(predictor, examples) for name, examples in sets.items()}
    for threshold in (0.1, 0.2, 0.35, 0.5):
        predictor.model.config.extraction_threshold = threshold
        for name, examples in sets.items():
            scores = score(predictor, examples, given[name])
            shown = ("accuracy", "extraction_f1", "end_to_end_f1", "pair_f1", "pair_precision", "pair_recall")
            print(threshold, name, {key: round(scores[key], 3) for key in shown})


def measure(folder: Path) -> dict[str, dict[str, float]]:
    predictor = load_predictor(folder)
    sets = {f"{name} (validation)": open_domain(name) for name in OPEN_DOMAIN}
    sets |= {f"{name} test": load_examples(name, "test") for name in (*TRAINED_ON, "arts")}
    results = {name: classify(predictor, examples) for name, examples in sets.items()}
    scores = {}
    for name, examples in sets.items():
        wanted = ["accuracy", *_MEASURES.get(name.split()[0], ["extraction_f1", "end_to_end_f1"])]
        found = score(predictor, examples, results[name])
        scores[name] = {measure: round(found[measure], 4) for measure in wanted}
    pooled = [
        (entry["score"], entry["label"] == aspect.label)
        for name in TRAINED_ON
        for example, entries in zip(sets[f"{name} test"], results[f"{name} test"], strict=True)
        for aspect, entry in zip(example.aspects, entries, strict=True)
        if aspect.label is not None
    ]
    confidences, right = zip(*pooled, strict=True)
    return scores | {
        "pooled test": {"calibration_error": round(expected_calibration_error(confidences, right), 4)}
    }


def write_card(folder: Path, recipe: dict[str, Any], scores: dict[str, dict[str, float]]) -> None:
    pair_f1 = {name: f"{100 * scores[f'{name} (validation)']['pair_f1']:.0f}" for name in OPEN_DOMAIN}
    at_home = {name: f"{100 * scores[f'{name} test']['end_to_end_f1']:.0f}" for name in ("rest14", "lap14")}
    facts = CardFacts(
        name="hf-absa-starter",
        architecture="yoro",
        labels=POLARITIES,
        base_model=recipe["encoder"],
        extracts=True,
        data_name="MAMS, Rest14, Lap14, Rest16 and model-labelled sentences",
        data_credit="MAMS by Jiang et al. 2019, and SemEval by Pontiki et al. 2014 and 2016: their "
        "training splits, less any sentence of a validation or test split. The other "
        "sentences were written and labelled by a language model. The syntax head's targets "
        "are model-labelled, by spaCy's en_core_web_sm. The device and service reviews, as "
        "collected by Wang et al. 2024, and ARTS, by Xing et al. 2020, were never trained on.",
        data_terms="MAMS, the model-labelled sentences and the base model are under Apache-2.0. The "
        "copies of the SemEval data state no terms, and SemEval's own may apply.",
        settings={name: value for name, value in recipe.items() if name not in {"architecture", "encoder"}},
        scores=scores,
        language="en",
        limits=[
            "It is much weaker away from restaurants and electronics. "
            "Finding and labelling aspects, it has an F1 of "
            f"{at_home['rest14']} on restaurants and {at_home['lap14']} on laptops, but a pair F1 of "
            f"{pair_f1['device']} on other devices and only {pair_f1['service']} on web services.",
            "The device and service reviews served to choose its settings, so expect less on new domains.",
            "It knows only English, and reads each sentence alone.",
        ],
    )
    write_model_card(folder, facts)


def ship(recipe_file: Path, folder: Path) -> None:
    """The scores are those of the packed weights, which are what users get."""
    recipe = read_recipe(recipe_file)
    config = YoroConfig.from_pretrained(folder, extraction_threshold=recipe["extraction_threshold"])
    config.save_pretrained(folder)
    pack(folder, PACKED, recipe["encoder"])
    with TemporaryDirectory() as unpacked:
        unpack(PACKED, Path(unpacked))
        scores = measure(Path(unpacked))
    write_card(PACKED, recipe, scores)
    print(json.dumps(scores))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("step", choices=["train", "pack"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--recipe", type=Path, default=ROOT / "hub_configs" / "starter" / "recipe.yaml")
    args = parser.parse_args()
    if args.step == "train":
        train(args.recipe, args.folder)
        compare_thresholds(args.folder)
    else:
        ship(args.recipe, args.folder)


if __name__ == "__main__":
    main()
