"""The settings that every architecture has."""

from collections.abc import Sequence
from dataclasses import fields
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar

from transformers import AutoConfig, PreTrainedConfig
from transformers.configuration_utils import SubConfigSpec

from ...core import POLARITIES, AbsaError
from ..checkpoint_format import FORMAT_VERSION, refusing_damage, stub_reference, write_stub
from ..migrations import migrate_config
from .pushing import CarefulPushing


class AbsaConfig(CarefulPushing, PreTrainedConfig):
    """
    Args:
        encoder_config: the nested encoder.
        base_model: the name that the encoder was loaded by, for the model card.
        dropout: the rate after the encoder.
        weight_penalty: λ, the weight of the squared norm of the matrices after the encoder.
        score_temperature: divides the logits before the pipeline's softmax. Training fits it.
        topics: the names of the topics that it was trained on.
        topic_descriptions: what it was told of some of them, which it is told again unless a call says more.
        term_topics: for a job with its own topics, the topic of each pinned term, or None to ignore one.
        finds_implicit: whether its training data marked opinions whose subject is not named.
        finds_function_words: whether its training data took words such as "they" for aspects.
        languages: the two-letter codes of those that it knows. An empty list stands for any.
        taught_texts: hashes of the reviews that it was taught, so that it is never measured on them.
    """

    sub_configs_defaults: ClassVar = {"encoder_config": SubConfigSpec(AutoConfig, model_type="bert")}
    keys_to_ignore_at_inference: ClassVar = ["terms", "features", "spans", "heads", "details"]

    encoder_config: Any = None
    base_model: str | None = None
    format_version: int = FORMAT_VERSION
    dropout: float = 0.3
    weight_penalty: float = 1e-4
    score_temperature: float = 1.0
    topics: list[str] | tuple[str, ...] = ()
    topic_descriptions: dict[str, str] | None = None
    term_topics: dict[str, str | None] | None = None
    finds_implicit: bool = False
    finds_function_words: bool = False
    languages: list[str] | tuple[str, ...] | None = ()
    taught_texts: list[str] | tuple[str, ...] = ()

    def __post_init__(self, **kwargs: Any) -> None:
        if isinstance(self.encoder_config, PreTrainedConfig):
            # A live config would have its attention implementation reset, and then ignore the mask.
            self.encoder_config = self.encoder_config.to_dict()
        if self.id2label is None and kwargs.get("num_labels", len(POLARITIES)) == len(POLARITIES):
            self.set_labels(POLARITIES)
        super().__post_init__(**kwargs)
        self.set_labels(self.labels)

    @property
    def labels(self) -> list[str]:
        return [str(label) for _, label in sorted((self.id2label or {}).items())]

    @property
    def active_heads(self) -> list[Any]:
        """The entries of `HEADS` that this model has."""
        return []

    @property
    def extracts(self) -> bool:
        """Whether the model can find the aspects itself."""
        return self.has_head("extraction")

    @property
    def gives_opinions(self) -> bool:
        """Whether the model can name the opinion words behind a result."""
        return self.has_head("opinion") or self.has_head("opinions")

    def has_head(self, name: str) -> bool:
        return any(head.name == name for head in self.active_heads)

    def set_labels(self, labels: Sequence[str]) -> None:
        self.id2label = dict(enumerate(labels))
        self.label2id = {label: index for index, label in enumerate(labels)}

    @classmethod
    def option_names(cls) -> list[str]:
        """The settings that a user chooses."""
        fixed = {
            "encoder_config",
            "base_model",
            "format_version",
            "score_temperature",
            "topics",
            "topic_descriptions",
            "term_topics",
            "finds_implicit",
            "finds_function_words",
            "languages",
            "taught_texts",
            "topic_calibration",
            "topic_offsets",
            "named_topic_offset",
        }
        fixed |= {field.name for field in fields(PreTrainedConfig)}
        return [field.name for field in fields(cls) if field.name not in fixed]

    def training_defaults(self) -> dict[str, Any]:
        """`TrainingArguments` that suit this model, for `hf-absa train`."""
        is_small = self.encoder_config.hidden_size <= 512
        is_harder = self.has_head("opinions") or self.has_head("topics")
        return {
            "learning_rate": (1.5e-4 if is_small else 5e-5) if is_harder else 1e-4 if is_small else 3e-5,
            "num_train_epochs": 12 if is_harder else 4,
            "per_device_train_batch_size": 16,
            "warmup_steps": 0.1,
            "weight_decay": 0.01,
        }

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *args: Any, **kwargs: Any) -> Any:
        with refusing_damage("the config", pretrained_model_name_or_path):
            return super().from_pretrained(pretrained_model_name_or_path, *args, **kwargs)

    @classmethod
    def from_dict(cls, config_dict: dict[str, Any], **kwargs: Any) -> Any:
        """Every way of loading a config ends here."""
        return super().from_dict(migrate_config(config_dict), **kwargs)

    def save_pretrained(self, save_directory: str | PathLike, *args: Any, **kwargs: Any) -> None:
        prefix = type(self).__name__.removesuffix("Config")
        self.auto_map = {
            "AutoConfig": stub_reference(f"{prefix}Config"),
            "AutoModel": stub_reference(f"{prefix}ForAspectSentiment"),
            "AutoProcessor": stub_reference(f"{prefix}Processor"),
        }
        super().save_pretrained(save_directory, *args, **kwargs)

    def to_json_file(self, json_file_path: str | PathLike, use_diff: bool = True) -> None:
        # Written here so that `save_pretrained(push_to_hub=True)` sees the stub among the new files.
        write_stub(Path(json_file_path).parent)
        super().to_json_file(json_file_path, use_diff)

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = None) -> None:
        """Loading as remote code calls this, after which saving would copy the package's sources."""


def check_choice(name: str, value: object, choices: Sequence[object]) -> None:
    if value not in choices:
        raise AbsaError(f"Expected {name} to be one of {', '.join(map(repr, choices))}, received {value!r}.")
