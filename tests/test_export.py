import json
import shutil
import sys
from itertools import chain

import onnx
import pytest

from hf_absa import AbsaError, load_exported
from hf_absa.cli import main
from hf_absa.inference.export import export_model, writing
from tests import tiny

INPUTS = [*tiny.ROWS, {"text": "and then " * 200 + "great tea", "aspects": ["tea", "wifi"]}]


@pytest.fixture(scope="session")
def exported(made_once, load_pipeline):
    return lambda name: made_once(
        f"exported-{name}", lambda folder: export_model(load_pipeline(name), folder)
    )


def close_to(results, tolerance):
    return [
        [entry | {"score": pytest.approx(entry["score"], abs=tolerance)} for entry in entries]
        for entries in results
    ]


def test_an_export_answers_as_the_original_does(exported, load_pipeline, variant):
    original, served = load_pipeline(variant), load_exported(exported(variant))
    inputs = INPUTS + tiny.TEXTS * original.extracts
    for batch_size in (1, 32):
        assert served(inputs, batch_size=batch_size) == close_to(original(inputs), 1e-4)
    assert not list(exported(variant).glob("*.safetensors"))


@pytest.mark.parametrize("name", ["one-pass", "pcb-gcn", "pair"])
def test_int8(load_pipeline, name, tmp_path, monkeypatch):
    monkeypatch.setattr(writing, "_LEAST_QUANTISED_BYTES", 8192)
    export_model(load_pipeline(name), tmp_path, int8=True)
    kinds = {weight.data_type for weight in onnx.load(tmp_path / "encoder.onnx").graph.initializer}
    assert kinds & {onnx.TensorProto.INT8, onnx.TensorProto.UINT8}
    labels = [
        [entry["label"] for entry in chain(*absa(tiny.ROWS))]
        for absa in (load_exported(tmp_path), load_pipeline(name))
    ]
    assert labels[0] == labels[1]


def test_the_commands_write_and_take_an_export(one_pass_checkpoint, tmp_path, capsys):
    assert main(["export", "--model", str(one_pass_checkpoint), "--output_dir", str(tmp_path / "onnx")]) == 0
    (tmp_path / "reviews.txt").write_text(tiny.TEXTS[0])
    capsys.readouterr()
    assert main(["predict", str(tmp_path / "reviews.txt"), "--model", str(tmp_path / "onnx")]) == 0
    assert [entry["label"] for entry in json.loads(capsys.readouterr().out)["aspects"]] == [
        "positive",
        "negative",
    ]


def test_an_export_that_differs_is_not_kept(load_pipeline, tmp_path, monkeypatch):
    def spoil(file, config):
        model = onnx.load(file)
        for weight in model.graph.initializer:
            if weight.data_type == onnx.TensorProto.FLOAT:
                weight.raw_data = bytes(len(weight.raw_data))
        onnx.save(model, file)

    monkeypatch.setattr(writing, "_fuse", spoil)
    with pytest.raises(AbsaError, match="differ from the original's"):
        export_model(load_pipeline("pair"), tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_a_folder_with_other_files_is_left_alone(load_pipeline, checkpoint):
    with pytest.raises(AbsaError, match="holds other files"):
        export_model(load_pipeline("pair"), checkpoint("pair"))


def test_a_damaged_export_is_refused(exported, checkpoint, tmp_path):
    folder = shutil.copytree(exported("pair"), tmp_path / "copy")
    (folder / "encoder.onnx").write_bytes((folder / "encoder.onnx").read_bytes()[:1000])
    with pytest.raises(AbsaError, match=r"encoder\.onnx is missing, truncated"):
        load_exported(folder)
    with pytest.raises(AbsaError, match="hf-absa export"):
        load_exported(checkpoint("pair"))


def test_a_missing_runtime_names_the_extra(exported, monkeypatch):
    folder = exported("pair")
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(AbsaError, match="'onnx' extra"):
        load_exported(folder)
