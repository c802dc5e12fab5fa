"""Load a released benepar model. benepar's own loader fails on transformers 5."""

import pickle
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, AutoModel

from hf_absa.core import AbsaError, MissingDependencyError, import_extra

_WEIGHTS = "benepar_model.bin"


def load_chart_parser(model: str) -> Any:
    """benepar's `ChartParser`, from the name of an installed model or from a folder."""
    import_extra("benepar", extra="benepar")
    folder = _locate(model)
    try:
        # The decoder takes gradients, and the random first weights must not move the caller's seed.
        with torch.inference_mode(False), torch.random.fork_rng(devices=[]):
            parser = _build(folder)
        weights = torch.load(folder / _WEIGHTS, map_location="cpu", weights_only=True)
        # Older versions of transformers saved this buffer.
        parser.load_state_dict({k: v for k, v in weights.items() if not k.endswith("position_ids")})
    except pickle.UnpicklingError as error:
        raise AbsaError(
            f"{folder / _WEIGHTS} is not a plain file of tensors, so it was not loaded."
        ) from error
    except (AttributeError, EOFError, KeyError, OSError, RuntimeError, ValueError) as error:
        raise AbsaError(f"Cannot load the benepar model in {folder}: {error}") from error
    return parser.eval()


def _locate(model: str) -> Path:
    from benepar.integrations.downloader import locate_model

    try:
        folder = Path(locate_model(model))
    except LookupError as error:
        if not model.isidentifier():
            raise AbsaError(f"The benepar model folder {model} does not exist.") from error
        raise MissingDependencyError(
            f"The benepar model {model} is not installed. "
            f"Run: python -c \"import benepar; benepar.download('{model}')\""
        ) from error
    if not (folder / _WEIGHTS).is_file():
        raise AbsaError(f"{folder} is not the folder of a benepar model: it has no {_WEIGHTS}.")
    return folder


def _build(folder: Path) -> Any:
    from benepar.nkutil import HParams
    from benepar.parse_chart import ChartParser

    config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
    settings = dict(config.benepar)
    # Without its encoder, ChartParser skips the call that fails. The missing parts are attached below.
    hparams = HParams(**{"force_root_constituent": True, **settings.pop("hparams"), "use_pretrained": False})
    parser = ChartParser(**settings, hparams=hparams)
    parser.retokenizer = _retokenizer(folder)
    parser.pretrained_model = AutoModel.from_config(config, dtype=torch.float32)
    width = hparams.d_model // 2 if hparams.use_encoder else hparams.d_model
    parser.project_pretrained = torch.nn.Linear(config.hidden_size, width, bias=False)
    return parser


def _retokenizer(folder: Path) -> Any:
    """Mark the subwords that stand for a sentence's start and stop, as benepar did on transformers 4."""
    from benepar.retokenization import Retokenizer

    retokenizer = Retokenizer(str(folder), retain_start_stop=False)
    special = retokenizer.tokenizer("a", return_special_tokens_mask=True)["special_tokens_mask"]
    # T5 is read at its decoder, one place later. benepar gives GPT-2 an end token.
    before = special.index(0) + retokenizer.is_t5
    after = special[::-1].index(0) + retokenizer.is_gpt2
    retokenizer.retain_start_stop = True
    retokenizer.start_token_idx = before - 1
    retokenizer.stop_token_idx = -after
    return retokenizer
