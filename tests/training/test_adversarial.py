import pytest
import torch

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
