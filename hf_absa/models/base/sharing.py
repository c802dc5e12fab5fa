"""What a model takes along to the Hub, so that its repository predicts and describes itself."""

import json
import logging
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from huggingface_hub import ModelCard
from transformers import AutoProcessor, PreTrainedConfig
from transformers.utils import PROCESSOR_NAME, cached_file

from ...io.markdown import escape_markdown

logger = logging.getLogger(__name__)

_CARD = "README.md"
_HUB_OPTIONS = ("cache_dir", "local_files_only", "revision", "subfolder", "token")
_WEIGHTS_OPTIONS = ("attn_implementation", "dtype", "use_kernels")
_LOADING_OPTIONS = (*_HUB_OPTIONS, *_WEIGHTS_OPTIONS, "force_download", "trust_remote_code")
_STOCK_CARD = "This model card has been automatically generated"


def split_loading_options(keywords: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Those that transformers' `from_pretrained` takes, and the rest."""
    loading = {name: value for name, value in keywords.items() if name in _LOADING_OPTIONS}
    return loading, {name: value for name, value in keywords.items() if name not in loading}


def hub_options(loading: Mapping[str, Any]) -> dict[str, Any]:
    """Without those that concern only weights."""
    return {name: value for name, value in loading.items() if name not in _WEIGHTS_OPTIONS}


@dataclass
class Companions:
    """A model's processor and card. Those of a checkpoint are not read until they are needed."""

    processor: Any = None
    card: str | None = None
    checkpoint: str | None = None
    location: dict[str, Any] = field(default_factory=dict, repr=False)

    def remember(self, checkpoint: object, options: Mapping[str, Any]) -> None:
        if checkpoint is not None:
            path = Path(str(checkpoint)).expanduser()
            self.checkpoint = str(path.resolve() if path.is_dir() else checkpoint)
            self.location = {name: options[name] for name in _HUB_OPTIONS if options.get(name)}

    def find_processor(self) -> Any:
        if self.processor is None and self._find(PROCESSOR_NAME):
            self.processor = AutoProcessor.from_pretrained(self.checkpoint, **self.location)
        return self.processor

    def write(self, folder: Path, config: PreTrainedConfig, *, repo_id: str) -> None:
        """Add them to `folder`, which holds the model and the repository's present card."""
        if (processor := self.find_processor()) is None:
            logger.warning("To predict, %s also needs processor.push_to_hub(%r).", repo_id, repo_id)
        else:
            processor.for_model(config).save_pretrained(folder)

        text, present = self.card_text(), ModelCard.load(folder / _CARD)
        # A card that someone wrote for the repository stays.
        if text and _is_ours(card := ModelCard(text)) and (_is_ours(present) or _STOCK_CARD in present.text):
            card.data["tags"] = list(dict.fromkeys([*_tags(card), *_tags(present)]))
            _rename(card, repo_id)
            card.save(folder / _CARD)

    def card_text(self) -> str | None:
        return (
            self.card
            if self.card is not None
            else (file := self._find(_CARD)) and Path(file).read_text("utf-8")
        )

    def _find(self, name: str) -> str | None:
        if self.checkpoint is None:
            return None
        try:
            return cached_file(self.checkpoint, name, **self.location)
        except OSError:
            return None


def _tags(card: ModelCard) -> list[str]:
    return card.data.get("tags") or []


def _is_ours(card: ModelCard) -> bool:
    return "hf_absa" in _tags(card)


def _rename(card: ModelCard, repo_id: str) -> None:
    """The title and the usage example name the place where the model was."""
    card.data["model_name"] = repo_id
    card.text = re.sub(r"(?m)^# .*", lambda _: f"# {escape_markdown(repo_id)}", card.text, count=1)
    card.text = re.sub(r'(?m)(?<="aspect-sentiment", model=)".*"(?=\)$)', json.dumps(repo_id), card.text)
