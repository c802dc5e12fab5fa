"""The model that every architecture extends."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, Self

import torch
from safetensors import SafetensorError
from torch import Tensor, nn
from transformers import AutoModel, PreTrainedModel, PreTrainedTokenizerBase, initialization

from ...core import AbsaError
from ...io.receipts import share_weights
from ..losses import Term, cross_entropy, squared_norm
from ..migrations import migrate_languages
from .adapters import give_lora_its_default_targets, keep_heads_in_adapter
from .configuration import AbsaConfig
from .deploying import endpoint_files, may_deploy, placed_in
from .outputs import AbsaOutput
from .pushing import CarefulPushing
from .sharing import Companions, split_loading_options

Gather = Callable[[Tensor, Tensor], tuple[Tensor, Tensor, slice]]
"""From one device's features and labels to every device's, with the place of its own among them."""
_NO_HUB_KERNELS: dict[str, Any] = {"use_kernels": False}
"""On a GPU, transformers would otherwise download compiled code in mid-run, and fail if it is offline."""


class AbsaModel(CarefulPushing, PreTrainedModel):
    """An encoder, and whatever an architecture puts after it, ending in `classifier`.

    A *pass* is one sequence through the encoder, and has one *slot* for each aspect that it scores.
    An architecture implements `build` and `read`.
    """

    config: AbsaConfig
    classifier: nn.Linear
    base_model_prefix = "absa"
    accepts_loss_kwargs = False  # The loss is a mean, so the Trainer must scale it.
    supports_gradient_checkpointing = True
    _supports_sdpa = True

    def __init__(self, config: AbsaConfig, encoder: PreTrainedModel | None = None) -> None:
        super().__init__(config)
        self.encoder = AutoModel.from_config(config.encoder_config) if encoder is None else encoder
        config.encoder_config = self.encoder.config
        if getattr(self.encoder, "pooler", None) is not None:
            self.encoder.pooler = None  # Never read, so it would break distributed training.
        self.companions = Companions()
        self.build(self.encoder.config.hidden_size)
        self.post_init()
        give_lora_its_default_targets(config.model_type)

    def build(self, hidden_size: int) -> None:
        """Create the layers after the encoder."""
        raise NotImplementedError

    def read(self, *args: Any, **inputs: Any) -> AbsaOutput:
        """Score every slot of every pass, from the fields that the processor made."""
        raise NotImplementedError

    def aspect_terms(
        self, output: AbsaOutput, index: Tensor, labels: Tensor, gather: Gather | None
    ) -> dict[str, Term]:
        """Any further loss terms that depend on the aspects' labels."""
        return {}

    def forward(
        self,
        aspect_index: Tensor | None = None,
        labels: Tensor | None = None,
        gather: Gather | None = None,
        chances: Tensor | None = None,
        return_dict: bool | None = None,
        **inputs: Any,
    ) -> Any:
        """
        Args:
            aspect_index: `[batch, aspects, 2]`, the pass and the slot of each aspect of each text.
            labels: `[batch, aspects]`, with -100 where there is none.
            chances: `[batch, aspects, labels]`, distributions to learn in the labels' place.
        """
        # PEFT passes each of transformers' usual arguments, as None unless it is asked for.
        inputs = {name: value for name, value in inputs.items() if value is not None and value is not False}
        if unknown := inputs.keys() & {"inputs_embeds", "output_attentions", "output_hidden_states"}:
            raise AbsaError(f"{type(self).__name__} does not take {min(unknown)}. Give it to model.encoder.")
        result = {**(output := self.read(**inputs))}
        if aspect_index is not None:
            result["logits"] = pick(output["logits"], aspect_index)
        if aspect_index is not None and labels is not None:
            terms = {"aspect": cross_entropy(result["logits"], labels, chances)}
            terms |= self.aspect_terms(output, aspect_index, labels, gather) | (output.terms or {})
            if self.config.weight_penalty:
                matrices = (weight for weight in self.head_parameters() if weight.ndim > 1)
                terms["penalty"] = squared_norm(matrices, weight=self.config.weight_penalty)
            result |= {"terms": terms, "loss": sum(term.weight * term.mean() for term in terms.values())}
        return AbsaOutput(**result).to_tuple() if return_dict is False else AbsaOutput(**result)

    def __setattr__(self, name: str, value: Any) -> None:
        """PEFT has no hook for a model to name its heads, but it sets this once it has added an adapter."""
        super().__setattr__(name, value)
        if name == "peft_config":
            keep_heads_in_adapter(self, value)

    def get_input_embeddings(self) -> nn.Module:
        return self.encoder.get_input_embeddings()

    def set_input_embeddings(self, value: nn.Module) -> None:
        self.encoder.set_input_embeddings(value)

    def resize_token_embeddings(self, *args: Any, **kwargs: Any) -> nn.Embedding:
        """The encoder's config holds the size, so the encoder does the resizing."""
        return self.encoder.resize_token_embeddings(*args, **kwargs)

    def head_parameters(self) -> list[nn.Parameter]:
        """Everything but the encoder, and the originals of what an adapter has replaced."""
        named = self.named_parameters()
        return [weight for name, weight in named if not re.search(r"^encoder\.|\.original_module\.", name)]

    def encode(self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor | None) -> Tensor:
        """`[passes, tokens]` to `[passes, tokens, hidden]`."""
        inputs = {"input_ids": input_ids, "attention_mask": attention_mask}
        if token_type_ids is not None and getattr(self.config.encoder_config, "type_vocab_size", 0) > 1:
            inputs["token_type_ids"] = token_type_ids
        return self.encoder(**inputs)[0]

    def embed_topics(self, topic_ids: Tensor, topic_mask: Tensor) -> Tensor:
        """The mean state of each name's tokens: `[topics, tokens]` to `[topics, hidden]`."""
        return mean_state(self.encode(topic_ids, topic_mask, None), topic_mask)

    def adapt_to(self, texts: Iterable[str], tokenizer: PreTrainedTokenizerBase) -> None:
        """The trainer shows the model its training texts once, before it makes the optimizer."""

    def set_labels(self, labels: Sequence[str]) -> None:
        """Classify into other labels. Those that keep their name keep their weights."""
        if not isinstance(self.classifier, nn.Linear):
            raise AbsaError(f"The data's labels are {list(labels)}. Call set_labels before get_peft_model.")
        old, old_ids = self.classifier, {label: index for index, label in enumerate(self.config.labels)}
        self.classifier = nn.Linear(old.in_features, len(labels), device=self.device, dtype=old.weight.dtype)
        with torch.no_grad():
            self._init_weights(self.classifier)
            for index, label in enumerate(labels):
                if label in old_ids:
                    self.classifier.weight[index] = old.weight[old_ids[label]]
                    self.classifier.bias[index] = old.bias[old_ids[label]]
        self.config.set_labels(labels)

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)
        if isinstance(module, nn.Linear) and module.out_features > 16:
            initialization.xavier_normal_(module.weight)

    @classmethod
    def load_encoder(cls, encoder: str | Path, **loading: Any) -> PreTrainedModel:
        loading.setdefault("dtype", torch.float32)
        return AutoModel.from_pretrained(encoder, **_NO_HUB_KERNELS | loading)

    @classmethod
    def from_encoder(cls, encoder: str | Path, **overrides: Any) -> Self:
        """A pretrained encoder with new layers after it. Keywords are the Hub's, or the config's."""
        loading, overrides = split_loading_options(overrides)
        config_class: Any = cls.config_class
        known = {field.name for field in fields(config_class)} | {"num_labels"}
        if unknown := sorted(overrides.keys() - known):
            raise AbsaError(
                f"{config_class.__name__} has no setting {unknown[0]!r}. It has "
                f"{', '.join(config_class.option_names())}. Graph settings belong to the processor."
            )
        loaded = cls.load_encoder(encoder, **loading)
        name = Path(encoder).name if Path(encoder).exists() else str(encoder)
        loaded.config.name_or_path = name
        model: Any = cls(
            config_class(encoder_config=loaded.config, **{"base_model": name, **overrides}), loaded
        )
        return model.to(loaded.dtype).train()

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *args: Any, **kwargs: Any) -> Any:
        """As in transformers, except that a damaged checkpoint is refused, not filled in at random."""
        name = pretrained_model_name_or_path
        kwargs = _NO_HUB_KERNELS | kwargs
        wants_info = kwargs.pop("output_loading_info", False)
        try:
            loaded: Any = super().from_pretrained(name, *args, output_loading_info=True, **kwargs)
        except SafetensorError as error:
            raise AbsaError(f"The weights of {name} are truncated or damaged ({error}).") from error
        except RuntimeError as error:
            if "ignore_mismatched_sizes" not in str(error):
                raise
            raise AbsaError(f"The weights of {name} do not have the shapes that its config gives.") from error
        model, info = loaded
        if missing := sorted(info["missing_keys"]):
            raise AbsaError(
                f"{name} lacks {len(missing)} of {cls.__name__}'s weights, such as {missing[0]}. "
                "If it is a plain encoder, use from_encoder."
            )
        model.companions.remember(name, kwargs)
        if model.config.languages is None:
            model.config.languages = migrate_languages(model.companions.card_text())
        return (model, info) if wants_info else model

    def save_pretrained(self, save_directory: Any, *args: Any, **kwargs: Any) -> None:
        super().save_pretrained(save_directory, *args, **kwargs)
        if (config_file := Path(save_directory, "config.json")).exists():
            share_weights(config_file.parent, like=config_file)

    def _upload_modified_files(self, working_dir: Any, repo_id: str, *args: Any, **kwargs: Any) -> Any:
        """Every way of pushing a model ends here."""
        folder = Path(working_dir)
        self.companions.write(folder, self.config, repo_id=repo_id)
        deployed = {}
        is_whole = (folder / "config.json").exists()  # An adapter alone has none.
        if is_whole and may_deploy(repo_id, token=kwargs.get("token"), revision=kwargs.get("revision")):
            processor = self.companions.find_processor()
            deployed = endpoint_files(processor and processor.for_model(self.config))
        with placed_in(folder, deployed):
            return super()._upload_modified_files(working_dir, repo_id, *args, **kwargs)

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = None) -> None:
        """Does nothing, like the config's."""


def pick(values: Tensor, aspect_index: Tensor) -> Tensor:
    """`[passes, slots, size]` to `[batch, aspects, size]`."""
    return values[aspect_index[..., 0], aspect_index[..., 1]]


def where_used(layer: Callable[[Tensor], Tensor], values: Tensor, used: Tensor) -> Tensor:
    """`layer(values)`, `[..., size]`, and 0 where not `used`, `[...]`. Most slots are padding."""
    results = layer(values[used])
    return results.new_zeros(*used.shape, results.shape[-1]).index_put_((used,), results)


def mean_state(tokens: Tensor, mask: Tensor) -> Tensor:
    """`[texts, tokens, hidden]` and `[texts, tokens]` to `[texts, hidden]`."""
    return (tokens * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


def pool_words(tokens: Tensor, word_tokens: Tensor) -> Tensor:
    """Each word's mean token state, `[passes, words, hidden]`.

    Args:
        tokens: `[passes, tokens, hidden]`.
        word_tokens: `[passes, words, 2]`, each word's range of tokens. Padding's is empty.
    """
    inside = within(word_tokens, tokens.shape[1]).to(tokens.dtype)  # [passes, words, tokens]
    return (inside / inside.sum(-1, keepdim=True).clamp(min=1)) @ tokens


def within(spans: Tensor, length: int) -> Tensor:
    """`[..., 2]` to `[..., length]`, true inside each span."""
    positions = torch.arange(length, device=spans.device)
    return (spans[..., :1] <= positions) & (positions < spans[..., 1:])
