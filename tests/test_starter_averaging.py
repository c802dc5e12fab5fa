import pytest
import torch
from starter.averaging import save_mean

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


def test_adapters_are_not_averaged(encoders, tmp_path):
    encoder = str(encoders / "wordpiece")
    adapter = Additions(factors={"encoder.weight": (torch.ones(2, 1), torch.ones(1, 3))})
    adapter.save(tmp_path / "trained", encoder)
    with pytest.raises(ValueError, match="twice their rank"):
        save_mean(adapter, tmp_path / "trained", tmp_path / "mean", encoder)
