"""Export a model, and check the result against the original."""

import json
from itertools import chain
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ...core import AbsaError, import_extra
from ...io.destination import writing
from ...models.base.checkpoint_format import FORMAT_VERSION
from ..pipeline import AspectSentimentPipeline
from .runtime import MANIFEST, ExportedPipeline, is_exported, load_exported, weighted_parts
from .tracing import Call, recording, trace

_TRACED = [
    ("Thin walls.", ["walls"]),
    ("The soup was cold, but our waiter and the view made up for it.", ["soup", "waiter", "view"]),
    ("I like the keyboard more than the screen.", ["keyboard", "screen"]),
]
_CHECKED = [
    ("Pizza", ["pizza"]),
    ("Great food but the service was dreadful!", ["food", "service"]),
    ("The screen is gorgeous but the battery dies by noon.", ["screen", "battery"]),
    (
        "After a slow check-in we found a spotless room, a terrible shower, a lovely pool and, "
        "next morning, the best breakfast of our trip.",
        ["check-in", "room", "shower", "pool", "breakfast"],
    ),
]
_TOPICS = ["food", "service", "value for money"]
_TOLERANCE = {False: 1e-3, True: 0.1}
_LEAST_QUANTISED_BYTES = 256 * 1024


def export_model(
    original: AspectSentimentPipeline, folder: str | PathLike[str], *, int8: bool = False
) -> float:
    """Write `folder`. Returns how far an aspect's scores are from the original's, on average."""
    for module in ("onnx", "onnxruntime"):
        import_extra(module, extra="onnx")
    folder = Path(folder)
    if isinstance(original, ExportedPipeline):
        raise AbsaError("This model is an export already. Export the checkpoint that it came from.")
    if folder.exists() and any(folder.iterdir()) and not is_exported(folder):
        raise AbsaError(f"{folder} holds other files. Choose an empty folder, or an earlier export.")
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    with writing(folder), TemporaryDirectory(dir=folder) as scratch:
        _write(original, Path(scratch), int8=int8)
        difference = _difference(original, load_exported(scratch), exact=not int8)
        if not difference <= _TOLERANCE[int8]:
            raise AbsaError(
                f"The export's scores differ from the original's by {difference:.2g}, and may by "
                f"{_TOLERANCE[int8]}. Nothing was written.{' Try without --int8.' * int8}"
            )
        for earlier in folder.glob("*.onnx"):
            earlier.unlink()
        for file in Path(scratch).iterdir():
            file.replace(folder / file.name)
    return difference


def _write(original: AspectSentimentPipeline, folder: Path, *, int8: bool) -> None:
    model = original.model
    inputs = [{"text": text, "aspects": aspects} for text, aspects in _TRACED]
    with recording(model) as calls:
        for size in range(1, len(inputs) + 1):
            for opinions in {False, original.gives_opinions}:
                original(inputs[:size], opinions=opinions)
            if original.extracts:
                original([text for text, _ in _TRACED[:size]])
            if model.config.has_head("topics"):
                original(inputs[:size], topics=_TOPICS[:size])
    # A part that only training calls gets no graph.
    parts: dict[str, list[dict[str, Any]]] = {name: [] for name, _ in weighted_parts(model)}
    for (name, arguments), recorded in calls.items():
        graphs = parts[name]
        file = folder / f"{name}{f'-{len(graphs) + 1}' if graphs else ''}.onnx"
        if name == "encoder" and hasattr(model.config.encoder_config, "num_attention_heads"):
            _trace_and_fuse(model.encoder, recorded, file)
        else:
            trace(model.get_submodule(name), recorded, file)
        if int8 and file.stat().st_size >= _LEAST_QUANTISED_BYTES:
            _quantise(file)
        graphs.append({"file": file.name, "inputs": arguments})
    model.config.save_pretrained(folder)
    original.processor.save_pretrained(folder)
    manifest = {
        "format_version": FORMAT_VERSION,
        "int8": int8,
        "parts": parts,
        "languages": original.languages,
    }
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=1), "utf-8")


def _trace_and_fuse(encoder: Any, calls: list[Call], file: Path) -> None:
    """ONNX Runtime only recognises attention that is spelt out."""
    usual = encoder.config._attn_implementation
    encoder.set_attn_implementation("eager")
    try:
        trace(encoder, calls, file)
    finally:
        encoder.set_attn_implementation(usual)
    _fuse(file, encoder.config)


def _fuse(file: Path, config: Any) -> None:
    from onnxruntime.transformers.fusion_options import FusionOptions
    from onnxruntime.transformers.optimizer import optimize_model

    options = FusionOptions("bert")
    options.enable_skip_layer_norm = False  # On a CPU it takes five times as long as its parts.
    fused = optimize_model(
        str(file), "bert", config.num_attention_heads, config.hidden_size, options, opt_level=0
    )
    fused.save_model_to_file(str(file))


def _quantise(file: Path) -> None:
    from onnx import TensorProto
    from onnxruntime.quantization import quant_pre_process, quantize_dynamic

    # This folds the transposes of shared weights, which would otherwise stay in floating point.
    quant_pre_process(file, file, skip_symbolic_shape=True)
    quantize_dynamic(
        file,
        file,
        op_types_to_quantize=["MatMul", "Attention"],
        per_channel=True,
        # Seven bits, since full ones overflow on CPUs without VNNI.
        reduce_range=True,
        extra_options={"DefaultTensorType": TensorProto.FLOAT},
    )


def _difference(
    original: AspectSentimentPipeline, exported: AspectSentimentPipeline, *, exact: bool
) -> float:
    inputs: list[Any] = [{"text": text, "aspects": aspects} for text, aspects in _CHECKED]
    texts = [text for text, _ in _CHECKED] * original.extracts
    gaps = []
    keywords: dict[str, Any] = (
        {"topics": _TOPICS[1:], "implicit": False} if original.model.config.has_head("topics") else {}
    )
    for batch_size in (1, 32):
        expected, received = (
            side(inputs, top_k=None, batch_size=batch_size, **keywords) for side in (original, exported)
        )
        for first, second in zip(chain(*expected), chain(*received), strict=True):
            gaps.append(max(abs(score - second["scores"][label]) for label, score in first["scores"].items()))
            gaps[-1] = max(gaps[-1], abs(first.get("topic_score", 0) - second.get("topic_score", 0)))
    found = [
        [[entry["aspect"] for entry in entries] for entries in side(texts)] for side in (original, exported)
    ]
    if exact and found[0] != found[1]:
        raise AbsaError(
            f"The export finds the aspects {found[1]}, and the original {found[0]}. Nothing was written."
        )
    return sum(gaps) / len(gaps)
