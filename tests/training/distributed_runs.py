"""The runs of test_distributed.py. Launched as a module, each rank saves what it saw."""

import os
import sys
from pathlib import Path
from unittest.mock import patch

import torch
from datasets import Dataset
from transformers import pipeline

from hf_absa import AbsaTrainer, YoroTrainer, load_absa
from hf_absa.cli import main
from hf_absa.text.parsers.spacy import SpacyParser
from tests import tiny
from tests.training.launching import train_command

ARCHITECTURES = ("yoro", "one-pass", "pcb-gcn", "pcb-gcn-static", "pair")
GLOBAL_BATCH = 4
# Plain SGD shows a gradient of the wrong scale, which Adam and clipping would hide.
SGD = {"optim": "sgd", "learning_rate": 0.02, "max_grad_norm": 0.0}
# Adam's usual epsilon turns the rounding errors of a zero gradient into whole steps.
ADAM = {"adam_epsilon": 1e-3, "learning_rate": 1e-3, "gradient_accumulation_steps": 2}
CASES = {
    "yoro": ("yoro", SGD),
    "yoro-accumulating": ("yoro", ADAM),
    "one-pass": ("one-pass", SGD),
    "pcb-gcn": ("pcb-gcn", SGD),
    "pair": ("pair", SGD),
    "adversarial-turns": ("yoro", SGD),
}
KEYWORDS = {"adversarial-turns": {"adversarial_radius": 0.05, "adversarial_turns": True}}


def splits(processor):
    """Six short texts with no aspect sort together, and 21 rows leave a rank only filler at the end."""
    empty = [{"text": f"We ate {number}.", "aspects": []} for number in range(6)]
    train = load_absa(Dataset.from_list(tiny.ROWS[:15] + empty), processor)["train"]
    return train, load_absa(Dataset.from_list(tiny.ROWS[20:31]), processor)["train"]


def fit(encoders, folder, case, *, ranks, kind=YoroTrainer):
    name, options = CASES[case]
    model, processor = tiny.build(encoders, name)
    train, validation = splits(processor)
    sizes = {f"per_device_{side}_batch_size": GLOBAL_BATCH // ranks for side in ("train", "eval")}
    arguments = tiny.arguments(folder, num_train_epochs=2, logging_steps=1, **sizes, **options)
    trainer = kind(
        model, arguments, processing_class=processor, train_dataset=train, **KEYWORDS.get(case, {})
    )
    aspects = []

    def count(module, args, inputs):
        if module.training:
            aspects.append(int((inputs["labels"] >= 0).sum()))

    model.register_forward_pre_hook(count, with_kwargs=True)
    trainer.train()
    logits, labels, metrics = trainer.predict(validation)
    return {
        "weights": model.state_dict(),
        "aspects": aspects,
        "losses": [{k: v for k, v in log.items() if "loss" in k} for log in trainer.state.log_history[:-1]],
        "logits": torch.tensor(logits),
        "labels": torch.tensor(labels),
        "metrics": {k: v for k, v in metrics.items() if not k.endswith(("second", "time"))},
    }


def fit_quads(encoders, folder, *, ranks):
    model, processor = tiny.build(encoders, "all-heads")
    data = load_absa(tiny.OPINIONS_FILE, processor, task="quads")["train"]
    sizes = {f"per_device_{side}_batch_size": GLOBAL_BATCH // ranks for side in ("train", "eval")}
    arguments = tiny.arguments(folder, num_train_epochs=2, **sizes, **SGD)
    trainer = YoroTrainer(model, arguments, processing_class=processor, train_dataset=data)
    trainer.train()
    return model.state_dict()


def score_quads(checkpoint, folder):
    """Two texts have lost a result each, and fall to different ranks."""
    absa = pipeline("aspect-sentiment", model=str(checkpoint))
    data = load_absa(tiny.OPINIONS_FILE, absa.processor, task="quads")["train"]
    data = data.map(lambda row, at: {"aspects": row["aspects"][: 1 if at < 2 else None]}, with_indices=True)
    data = data.remove_columns(["segments", "graph_settings"])
    metrics = YoroTrainer(absa.model, tiny.arguments(folder), processing_class=absa.processor).evaluate(data)
    return metrics["eval_quad_precision"], metrics["eval_quad_recall"]


def run_all(encoders, folder, quads_checkpoint):
    seen = {}
    # No process group exists yet, as at the top of a user's script.
    with patch.object(SpacyParser, "parse", autospec=True, side_effect=SpacyParser.parse) as parse:
        load_absa(Dataset.from_list(tiny.ROWS[40:]), tiny.build(encoders, "yoro")[1])
        seen["parsed_by_load_absa"] = sum(len(call.args[1]) for call in parse.call_args_list)
        for name in ARCHITECTURES:
            parse.reset_mock()
            flags = {"max_steps": 3, "per_device_train_batch_size": 8}
            assert main(train_command(encoders, name, folder / name, **flags)) == 0
            seen.setdefault("parsed_by_train", sum(len(call.args[1]) for call in parse.call_args_list))
    with patch.dict(os.environ, ACCELERATE_MIXED_PRECISION="bf16"):  # What the launcher sets.
        for name in ("one-pass", "pcb-gcn", "pair"):
            assert main(train_command(encoders, name, folder / f"{name}-bf16", max_steps=2)) == 0
    seen |= {case: fit(encoders, folder / "fit", case, ranks=2) for case in CASES}
    seen["ungathered"] = fit(encoders, folder / "fit", "yoro", ranks=2, kind=AbsaTrainer)
    seen["quads"] = fit_quads(encoders, folder / "fit", ranks=2)
    seen["quad_scores"] = score_quads(quads_checkpoint, folder / "fit")
    torch.save(seen, folder / f"rank-{os.environ['RANK']}.pt")


if __name__ == "__main__":
    with patch("datasets.config.HF_DATASETS_CACHE", Path(sys.argv[2], "cache")):
        run_all(*map(Path, sys.argv[1:]))
