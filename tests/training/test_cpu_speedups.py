"""What makes training faster on a CPU leaves the mathematics, and afterwards the model, as they were."""

import pytest
import torch
from transformers import AutoModel, TrainerCallback

from hf_absa.training.cpu_speedups import QuickDropout, skipping_padding
from tests.training.test_trainer import trainer_for


def changes(encoder):
    return {
        "eager": encoder.config._attn_implementation == "eager",
        "dropout": any(isinstance(module, QuickDropout) for module in encoder.modules()),
        "padding": bool(encoder._forward_pre_hooks),
    }


@pytest.mark.parametrize(
    ("args", "expected"),
    [
        ({"bf16": True}, {"eager", "dropout", "padding"}),
        ({"bf16": True, "activation_checkpointing": True}, {"eager", "dropout"}),
        ({"bf16": False}, {"dropout", "padding"}),
    ],
)
def test_the_encoder_is_changed_only_while_it_trains(encoders, tmp_path, args, expected):
    seen = set()

    class Watch(TrainerCallback):
        def on_step_end(self, args, state, control, model, **unused):
            seen.update(name for name, is_on in changes(model.encoder).items() if is_on)

    trainer = trainer_for(encoders, tmp_path, args={"max_steps": 1, **args}, callbacks=[Watch()])
    trainer.train()
    assert seen == expected
    assert not any(changes(trainer.model.encoder).values())


@pytest.mark.parametrize(
    ("lengths", "bf16", "rows"),
    [
        ([12, 3, 7, 1, 2, 5, 2, 3, 4], True, (64,)),
        ([12, 3, 7, 1, 2, 5, 2, 3, 4], False, (39,)),
        ([12] * 8 + [9], False, (9, 12)),
    ],
)
def test_skipping_padding_gives_the_same_states_and_gradients(encoders, lengths, bf16, rows):
    torch.manual_seed(0)
    encoder = AutoModel.from_pretrained(encoders / "wordpiece").double()
    ids = torch.randint(5, 20, (9, 12))
    mask = torch.arange(12) < torch.tensor(lengths)[:, None]
    target = torch.randn(int(mask.sum()), encoder.config.hidden_size)
    shapes = []
    layer = encoder.encoder.layer[0].output.dense
    layer.register_forward_hook(lambda _, inputs, __: shapes.append(inputs[0].shape[:-1]))

    def run():
        encoder.zero_grad()
        states = encoder(input_ids=ids, attention_mask=mask.long())[0][mask]
        (states * target).sum().backward()
        return states, [weight.grad for weight in encoder.parameters()]

    with skipping_padding(encoder, bf16=bf16):
        skipped = run()
    torch.testing.assert_close(skipped, run())
    assert shapes == [rows, (9, 12)]


@pytest.mark.parametrize("rate", [0.0, 0.1, 0.5])
def test_quick_dropout_drops_its_share_and_keeps_the_mean(rate):
    torch.manual_seed(0)
    dropout, ones = QuickDropout(rate), torch.ones(301, 333)
    dropped = dropout(ones)
    assert (dropped == 0).float().mean().item() == pytest.approx(rate, abs=0.005)
    assert dropped.max().item() == pytest.approx(1 / (1 - rate), rel=1e-4)
    assert torch.equal(dropout.eval()(ones), ones)
