import json

import pytest
import reproduce
import results_tables

from hf_absa.architectures import find_architecture
from hf_absa.training.recipe import check_names, names, read_recipe, select
from tests import tiny


@pytest.mark.parametrize("name", results_tables.recipe_names())
def test_a_recipe_is_valid_and_its_results_are_its_own(name):
    recipe = read_recipe(results_tables.ROOT / "hub_configs" / name)
    architecture = find_architecture(recipe["architecture"])
    check_names(recipe, architecture)
    architecture.config(**select(recipe, architecture.config.option_names()))
    settings = architecture.processor.settings_class
    settings(**select(recipe, names(settings)))
    for file in (results_tables.ROOT / "results" / name).glob("*.json"):
        assert json.loads(file.read_bytes())["recipe"] == recipe | {
            "seed": int(file.stem.removeprefix("seed-"))
        }


def test_the_results_page_is_up_to_date():
    assert results_tables.PAGE.read_text("utf-8") == results_tables.updated_page()


def test_the_runner_trains_once_for_each_recipe_and_seed(encoders, tmp_path, monkeypatch):
    trained, run_recipe = [], reproduce.run_recipe
    monkeypatch.setattr(
        reproduce, "run_recipe", lambda recipe: trained.append(recipe["seed"]) or run_recipe(recipe)
    )
    examples = reproduce.load_examples(tiny.TRAIN_FILE)
    monkeypatch.setattr(reproduce, "load_examples", lambda *_: examples)
    recipe = (
        f"architecture: pair\nencoder: {encoders / 'wordpiece'}\ndataset: {tiny.TRAIN_FILE}\nmax_steps: 2\n"
    )
    (tmp_path / "tiny.yaml").write_text(recipe)

    def run(*flags):
        reproduce.main(
            [
                "tiny",
                *flags,
                *(f"--{kind}-dir={tmp_path}/{kind}" for kind in ("results", "runs")),
                f"--recipes-dir={tmp_path}",
            ]
        )
        return set(json.loads((tmp_path / "results" / "tiny" / "seed-1.json").read_bytes())["scores"])

    assert run("--validation-only") == {"validation"}
    assert run("--seeds", "1", "2") == run() == {"validation", "test"}
    assert trained == [1, 2]
    (tmp_path / "tiny.yaml").write_text(recipe + "dropout: 0.2\n")
    run()
    assert trained == [1, 2, 1]
