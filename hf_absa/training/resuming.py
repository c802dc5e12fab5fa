"""Checkpoints that a run can continue from, whenever it was killed."""

import logging
import zlib
from itertools import count
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from safetensors import SafetensorError, safe_open
from transformers import TrainerCallback
from transformers.trainer_utils import sort_checkpoints

from ..core import AbsaError
from ..inference.loading import load_config

logger = logging.getLogger(__name__)


class FreshStart(TrainerCallback):
    """Sets an earlier run's checkpoints aside, or this one would overwrite some and resume from another."""

    def on_train_begin(self, args: Any, state: Any, control: Any, **parts: Any) -> None:
        folder, is_fresh = Path(args.output_dir), not state.global_step and not state.is_hyper_param_search
        if is_fresh and args.should_save and any(map(_is_whole, earlier := sort_checkpoints(str(folder)))):
            # A leading underscore keeps a folder from being pushed.
            aside = next(path for n in count(1) if not (path := folder / f"_earlier-run-{n}").exists())
            aside.mkdir()
            for checkpoint in map(Path, earlier):
                checkpoint.rename(aside / checkpoint.name)
            logger.warning("Starting afresh. An earlier run's checkpoints are now in %s.", aside)


def checkpoint_to_resume(choice: Any, output_dir: str, model: Any) -> str | None:
    """`True` takes the last checkpoint that was written whole, if there is one."""
    if not choice:
        return None
    run = Path(output_dir) if choice is True else Path(choice).parent
    whole = [Path(folder) for folder in sort_checkpoints(str(run)) if _is_whole(folder)]
    if choice is True and not whole:
        return None
    folder = whole[-1] if choice is True else Path(choice)
    if fault := _fault(folder, model):
        earlier = whole[: whole.index(folder)] if folder in whole else whole
        advice = (
            f" The checkpoint before it is {earlier[-1]}: name it with --resume_from_checkpoint."
            if earlier
            else ""
        )
        raise AbsaError(f"Cannot resume from {folder}: {fault}.{advice}")
    return str(folder)


def _is_whole(folder: str | Path) -> bool:
    """The Trainer writes its state last."""
    state = Path(folder, "trainer_state.json")
    return state.is_file() and state.read_bytes().rstrip().endswith(b"\n}")


def _fault(folder: Path, model: Any) -> str | None:
    """The stock Trainer would crash on a damaged file, and go on with a random weight for a missing one."""
    if not _is_whole(folder):
        return "its trainer_state.json is missing or truncated"
    shapes: dict[str, list[int]] = {}
    for file in sorted(folder.iterdir()):
        try:
            if file.suffix == ".safetensors":
                with safe_open(file, "pt") as stored:
                    names = stored.keys() if file.name.startswith("model") else ()
                    shapes |= {name: stored.get_slice(name).get_shape() for name in names}
            elif file.suffix in (".pt", ".pth"):
                with ZipFile(file) as archive:
                    if archive.testzip():
                        raise BadZipFile
        except (BadZipFile, SafetensorError, zlib.error):
            return f"{file} is truncated or damaged"
    if (folder / "adapter_config.json").exists():
        return None if hasattr(model, "peft_config") else "it holds an adapter, and this run has none"
    if (theirs := load_config(folder).labels) != (ours := model.config.labels):
        return f"it is from a run with the labels {', '.join(theirs)}, and this one has {', '.join(ours)}"
    weights = {n: w for n, w in model.state_dict().items() if n not in model.all_tied_weights_keys}
    wrong = [name for name, weight in weights.items() if shapes.get(name) != list(weight.shape)]
    return f"{len(wrong)} of its weights are missing or misshapen, such as {wrong[0]}" if wrong else None
