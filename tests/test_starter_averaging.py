from dataclasses import replace

import pytest
import torch
from starter.averaging import save_mean
from starter.recipe import RECIPES, Recipe

from hf_absa.inference.starter_model.packing import Additions


def additions(value):
    return Additions(
        {"head.weight": torch.full((2, 3), value)}, {"encoder.weight": torch.full((2, 3), -value)}
    )


def test_an_averaged_stage_ends_halfway_and_keeps_its_settings(encoders, tmp_path):
    encoder = str(encoders / "wordpiece")
    additions(3.0).save(tmp_path / "trained", encoder)
    (tmp_path / "trained" / "config.json").write_text("{}")
    save_mean(additions(1.0), tmp_path / "trained", tmp_path / "mean", encoder)
    mean, wanted = Additions.load(tmp_path / "mean"), additions(2.0)
    torch.testing.assert_close((mean.heads, mean.changes), (wanted.heads, wanted.changes))
    assert (tmp_path / "mean" / "config.json").read_text() == "{}"


def test_a_recipe_that_would_average_adapters_is_refused_before_it_trains():
    recipe = Recipe.read(RECIPES / "english.yaml")
    with pytest.raises(ValueError, match="twice their rank"):
        replace(recipe, lora_rank=8)
