"""Every architecture behaves as one of transformers' own models does."""

import inspect
import json
import math

import optuna
import peft
import pytest
import torch
from safetensors.torch import load_file
from transformers import AutoModel, Trainer, pipeline

from hf_absa import AbsaCollator, AbsaError, AbsaTrainer, YoroTrainer, load_absa
from hf_absa.cli import main
from hf_absa.models.architectures import find_architecture
from hf_absa.training.saving_trainer import SavingTrainer
from tests import tiny
from tests.loopback_hub import serve

INPUTS = tiny.ROWS[:3]


@pytest.fixture(params=["yoro", "one-pass", "yoro-modernbert", "pcb-gcn", "pcb-gcn-static", "pair"])
def name(request):
    return request.param


@pytest.fixture
def trainer(encoders, name, tmp_path):
    def make(model=None, options=(), **arguments):
        fresh, processor = tiny.build(encoders, name)
        data = load_absa(tiny.TRAIN_FILE, processor)["train"].select(range(20))
        args = tiny.arguments(tmp_path / "run", **{"max_steps": 2, "logging_steps": 1} | arguments)
        models = {} if "model_init" in options else {"model": model or fresh}
        return YoroTrainer(
            args=args,
            train_dataset=data,
            eval_dataset=data,
            processing_class=processor,
            **models,
            **dict(options),
        )

    return make


def scores(model, **options):
    found = pipeline("aspect-sentiment", model=model, device="cpu", **options)(INPUTS, top_k=None)
    return torch.tensor([entry["scores"]["positive"] for entries in found for entry in entries])


@pytest.mark.parametrize("task_type", [None, "SEQ_CLS"])
def test_lora_trains_saves_resumes_reloads_and_merges(encoders, name, trainer, task_type, tmp_path):
    def adapted():
        return peft.get_peft_model(tiny.build(encoders, name)[0], peft.LoraConfig(r=2, task_type=task_type))

    plan = {"max_steps": 4, "save_strategy": "steps", "save_steps": 2, "options": {"weight_averaging": 0.5}}
    whole, resumed = trainer(adapted(), **plan), trainer(adapted(), **plan)
    whole.train()
    whole.save_model(tmp_path / "adapter")
    resumed.train(str(tmp_path / "run" / "checkpoint-2"))
    batch = whole.processing_class(INPUTS)
    expected = whole.model.eval()(**batch).logits
    torch.testing.assert_close(resumed.model.eval()(**batch).logits, expected)

    base = tiny.build(encoders, name)[0]
    assert (base.eval()(**batch).logits - expected).abs().max() > 0.01
    for weight in base.head_parameters():
        torch.nn.init.normal_(weight)  # The adapter must bring all of them.
    reloaded = peft.PeftModel.from_pretrained(base, tmp_path / "adapter")
    torch.testing.assert_close(reloaded(**batch).logits, expected)
    reloaded.merge_and_unload().save_pretrained(tmp_path / "merged")
    torch.testing.assert_close(AutoModel.from_pretrained(tmp_path / "merged")(**batch).logits, expected)


def test_the_command_trains_with_lora(checkpoint, name, tmp_path):
    flags = f"--dataset {tiny.TRAIN_FILE} --output_dir {tmp_path} --max_steps 3 --lora_rank 2"
    assert main(["train", "--model", str(checkpoint(name)), *flags.split()]) == 0
    before, after = (load_file(folder / "model.safetensors") for folder in (checkpoint(name), tmp_path))
    changed = {key for key in before if not torch.equal(before[key], after[key])}
    assert "classifier.weight" in changed
    assert any(key.startswith("encoder.") for key in changed) != (name == "pcb-gcn-static")
    assert not any("embeddings" in key for key in changed)
    adapted = peft.PeftModel.from_pretrained(
        AutoModel.from_pretrained(checkpoint(name)), tmp_path / "adapter"
    )
    adapted.config.score_temperature = json.loads((tmp_path / "config.json").read_bytes())[
        "score_temperature"
    ]
    torch.testing.assert_close(scores(adapted), scores(str(tmp_path)))


def test_a_search_gives_each_trial_its_own_model_and_settings(encoders, name, trainer):
    search = trainer(options={"model_init": lambda: tiny.build(encoders, name)[0], "weight_averaging": 0.5})
    grid = {"learning_rate": [0.0, 5e-3], "adam_beta1": [0.5]}
    best = search.hyperparameter_search(
        lambda trial: {key: trial.suggest_categorical(key, values) for key, values in grid.items()},
        lambda metrics: metrics["eval_loss"],
        n_trials=2,
        backend="optuna",
        sampler=optuna.samplers.GridSampler(grid, seed=0),
    )
    assert best.hyperparameters["learning_rate"] == 5e-3
    assert search.optimizer.param_groups[0]["betas"][0] == 0.5


def test_label_smoothing_and_a_loss_of_ones_own(trainer):
    def first_log(**settings):
        run = trainer(max_steps=1, **settings)
        run.train()
        return run.state.log_history[0]

    plain, smooth, uniform = (first_log(label_smoothing_factor=x)["aspect_loss"] for x in (0.0, 0.25, 1.0))
    assert plain != uniform >= math.log(3)
    assert smooth == pytest.approx(0.75 * plain + 0.25 * uniform, abs=1e-3)
    doubled = {"compute_loss_func": lambda outputs, labels, num_items_in_batch: 2 * outputs["loss"]}
    assert first_log(options=doubled)["loss"] == pytest.approx(2 * first_log()["loss"], abs=1e-3)


@pytest.mark.parametrize(
    "change",
    [
        {"eval_do_concat_batches": False},
        {"batch_eval_metrics": True},
        {"eval_accumulation_steps": 1, "include_for_metrics": ["inputs", "loss"]},
    ],
    ids=lambda change: next(iter(change)),
)
def test_how_batches_are_gathered_changes_no_score(trainer, change):
    usual, other = trainer(), trainer(per_device_eval_batch_size=3, **change)
    for run in (usual, other):
        run.train()
    assert other.card_scores["validation"] == pytest.approx(usual.card_scores["validation"], abs=1e-5)
    assert other.evaluate()["eval_macro_f1"] == usual.evaluate()["eval_macro_f1"]


def test_a_model_object_brings_its_processor(checkpoint, name):
    folder = str(checkpoint(name))
    model, expected = AutoModel.from_pretrained(folder), scores(folder)
    torch.testing.assert_close(scores(model), expected)
    torch.testing.assert_close(scores(peft.get_peft_model(model, peft.LoraConfig(r=2))), expected)


@pytest.mark.parametrize("name", ["one-pass", "pcb-gcn", "pair"])
@pytest.mark.skipif(
    not hasattr(torch.compiler, "is_exporting"), reason="transformers compiles from torch 2.7"
)
def test_a_compiled_model(checkpoint, name):
    folder = str(checkpoint(name))
    torch.testing.assert_close(
        scores(torch.compile(AutoModel.from_pretrained(folder), backend="eager")), scores(folder)
    )


def test_a_model_with_no_checkpoint_asks_for_its_processor(encoders):
    with pytest.raises(AbsaError, match="pass processor="):
        scores(tiny.build(encoders, "yoro")[0])


def test_from_encoder_takes_a_dtype(encoders, name):
    model, processor = tiny.build(encoders, name, dtype=torch.bfloat16)
    assert {weight.dtype for weight in model.parameters()} == {torch.bfloat16}
    assert model(**processor(INPUTS)).logits.dtype == torch.bfloat16


def test_kernels_from_the_hub_are_used_only_on_request(encoders, checkpoint):
    kind = find_architecture("yoro").model
    for options, is_used in ({}, False), ({"use_kernels": True}, True):
        assert kind.from_encoder(encoders / "wordpiece", **options).encoder.use_kernels == is_used
        assert kind.from_pretrained(checkpoint("yoro"), **options).use_kernels == is_used


HUB_USER = """
import sys, pytest
from huggingface_hub import HfApi
from hf_absa.models.architectures import ARCHITECTURES
HfApi().create_repo("ann/base")
HfApi().upload_folder(repo_id="ann/base", folder_path=sys.argv[1])
for number, kind in enumerate(kind for row in ARCHITECTURES for kind in (row.model, row.processor)):
    options = {"revision": "v7", "token": "hf_own", "cache_dir": f"{sys.argv[2]}/{number}"}
    with pytest.raises((OSError, ValueError)):
        kind.from_encoder("ann/base", local_files_only=True, **options)
    kind.from_encoder("ann/base", **options)
"""


def test_from_encoder_passes_the_hubs_options_on(encoders, tmp_path):
    with serve() as hub:
        hub.run("-c", HUB_USER, encoders / "wordpiece", tmp_path / "cache", home=tmp_path / "home")
    assert len(list(tmp_path.glob("cache/*/models--ann--base/refs/v7"))) == 6
    assert not any("/resolve/main/" in str(request) for request in hub.requests)


def test_a_shared_processor_does_not_change(encoders, tmp_path):
    model = tiny.build(encoders, "one-pass")[0]
    processor = find_architecture("yoro").processor.from_encoder(encoders / "wordpiece")
    before, data = processor.to_dict(), load_absa(tiny.TRAIN_FILE, processor)["train"]
    args = tiny.arguments(tmp_path, max_steps=1, logging_steps=1)
    run = AbsaTrainer(model, args, AbsaCollator(processor), data, processing_class=processor)
    run.train()
    assert {"extraction_loss", "syntax_loss"} <= run.state.log_history[0].keys()
    assert not pipeline("aspect-sentiment", model=model, processor=processor).processor.needs_parser
    assert processor.to_dict() == before


PRIVATE_OVERRIDES = {
    "_get_dataloader": ("get_train_dataloader", "dataset description batch_size sampler_fn is_training"),
    "_load_best_model": ("_finalize_training", ""),
    "_push_from_checkpoint": ("_save_checkpoint", "checkpoint_folder"),
    "_run_epoch": ("_inner_training_loop", "model epoch"),
    "_save_rng_state": ("_save_checkpoint", "output_dir"),
}


def test_these_are_the_only_private_overrides():
    ours = (SavingTrainer, AbsaTrainer, YoroTrainer)
    own = {name for kind in ours for name in vars(kind) if hasattr(Trainer, name)}
    assert {name for name in own if name[0] == "_" != name[1]} == PRIVATE_OVERRIDES.keys()
    assert YoroTrainer.__mro__[1:4] == (AbsaTrainer, SavingTrainer, Trainer)


@pytest.mark.parametrize("method", PRIVATE_OVERRIDES)
def test_transformers_still_calls_each_private_override(method):
    caller, parameters = PRIVATE_OVERRIDES[method]
    assert f"self.{method}(" in inspect.getsource(getattr(Trainer, caller))
    names = list(inspect.signature(getattr(Trainer, method)).parameters)
    assert names[1:][: len(parameters.split())] == parameters.split()
