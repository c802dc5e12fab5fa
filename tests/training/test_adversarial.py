import pytest
import torch
from torch.nn.utils import parameters_to_vector
from torch.testing import assert_close

from hf_absa import YoroTrainer, load_absa
from tests import tiny


@pytest.mark.parametrize("frozen", [False, True])
def test_each_batch_is_read_again_with_a_push_that_hurts(encoders, tmp_path, variant, frozen):
    model, processor = tiny.build(encoders, variant)
    trainer = YoroTrainer(
        model,
        tiny.arguments(tmp_path, max_steps=1),
        processing_class=processor,
        train_dataset=load_absa(tiny.TRAIN_FILE, processor)["train"],
        adversarial_radius=0.05,
    )
    embeddings = model.get_input_embeddings().requires_grad_(not frozen)
    if variant == "pcb-gcn-static":
        torch.nn.init.normal_(embeddings.weight, std=0.02)  # Its offsets start at zero.
    losses = []
    model.register_forward_hook(lambda _, __, output: losses.append(output["loss"].item()))
    trainer.train()
    plain, pushed = losses
    assert pushed > plain
    assert not embeddings._forward_hooks


def test_in_turns_a_pushed_step_learns_from_the_push_alone_and_the_next_is_plain(encoders, tmp_path, variant):
    def change(folder, steps=1, **keywords):
        """With plain SGD, a step's change is its gradient."""
        model, processor = tiny.build(encoders, variant)
        readings = []
        model.register_forward_hook(lambda *_: readings.append(trainer.state.global_step))
        sgd = {"optim": "sgd", "learning_rate": 0.1, "max_grad_norm": 0.0, "max_steps": steps}
        trainer = YoroTrainer(
            model,
            tiny.arguments(tmp_path / folder, **sgd),
            processing_class=processor,
            train_dataset=load_absa(tiny.TRAIN_FILE, processor)["train"],
            **keywords,
        )
        before = parameters_to_vector(model.parameters()).detach()
        trainer.train()
        return parameters_to_vector(model.parameters()).detach() - before, readings

    plain, _ = change("plain")
    both, _ = change("both", adversarial_radius=0.5)
    pushed, _ = change("pushed", adversarial_radius=0.5, adversarial_turns=True)
    assert (pushed - plain).abs().max() > 1e-4
    assert_close(plain + pushed, both, atol=1e-5, rtol=0)
    assert change("turns", steps=3, adversarial_radius=0.5, adversarial_turns=True)[1] == [0, 0, 1, 2, 2]
