"""What a trainer says of its run: the model's languages, and its card."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from torch.utils.data import IterableDataset

from ..cards import CardFacts, write_model_card
from ..data import describe
from ..models.architectures import find_architecture
from ..text.languages import detect_language
from .fitting import is_trained

if TYPE_CHECKING:
    from .saving_trainer import SavingTrainer

LEAST_TEXTS_TO_REPORT = 30
"""A score on fewer validation texts is mostly luck."""
_SAMPLED_TEXTS = 500
_LEAST_SHARE = 0.05
_CARD_ARGUMENTS = ("learning_rate", "num_train_epochs", "warmup_steps", "weight_decay", "seed")


@dataclass
class CardNotes:
    """What a card says that the trainer cannot know."""

    license: str | None = None
    tags: Sequence[str] = ()
    limits: Sequence[str] = ()


def write_card(trainer: "SavingTrainer", folder: Path, *, name: str) -> None:
    """The model keeps it too, so that `model.push_to_hub` tells of this run and not of an earlier one."""
    config, processor, notes = trainer.model.config, trainer.processing_class, trainer.card_notes
    facts = CardFacts(
        name=name,
        architecture=find_architecture(config).name,
        labels=config.labels,
        base_model=config.base_model,
        extracts=config.extracts,
        heads=[head.name for head in config.active_heads],
        topics=config.topics,
        finds_implicit=config.finds_implicit,
        parser=processor.settings.parser if processor.needs_parser else None,
        settings=_settings(trainer),
        language=config.languages,
        license=notes.license,
        tags=notes.tags,
        limits=notes.limits,
    )
    facts = _with_scores(_with_data(facts, trainer), trainer)
    trainer.model.companions.card = write_model_card(folder, facts, overwrite=True).read_text("utf-8")


def _settings(trainer: "SavingTrainer") -> dict[str, object]:
    config, args = trainer.model.config, trainer.args
    settings = {name: getattr(config, name) for name in [*config.option_names(), "score_temperature"]}
    settings |= trainer.processing_class.to_dict()["settings"]
    if trainer.state.global_step:
        settings |= {name: getattr(args, name) for name in _CARD_ARGUMENTS}
        settings |= {
            "texts_per_step": args.train_batch_size * args.gradient_accumulation_steps * args.world_size,
            "steps": trainer.state.global_step,
            "mixed_precision": trainer.accelerator.mixed_precision,
        }
    return settings


def _with_data(facts: CardFacts, trainer: "SavingTrainer") -> CardFacts:
    source = trainer.train_dataset if trainer.data_source is None else trainer.data_source
    if source is None:
        return facts
    about = describe(source)
    return replace(facts, data_name=about.name, data_credit=about.credit, data_terms=about.terms)


def _with_scores(facts: CardFacts, trainer: "SavingTrainer") -> CardFacts:
    scores, texts = dict(trainer.card_scores), trainer.validation_texts
    if not texts or "validation" not in scores:
        return replace(facts, scores=scores)
    limit = f"Its validation scores come from {texts:,} texts."
    if texts < LEAST_TEXTS_TO_REPORT:
        del scores["validation"]
        limit = (
            f"It was not measured: that takes {LEAST_TEXTS_TO_REPORT} validation texts, and it had {texts}."
        )
    return replace(facts, scores=scores, limits=[*facts.limits, limit])


def learned_languages(trainer: "SavingTrainer") -> list[str]:
    """Those of the checkpoint that it starts from, and those of its training texts."""
    known = list(trainer.model.config.languages or ())
    rows = trainer.train_dataset
    # A checkpoint that lists none may know any.
    if rows is None or isinstance(rows, IterableDataset) or (is_trained(trainer.model) and not known):
        return known
    places = range(0, len(rows), len(rows) // _SAMPLED_TEXTS + 1)
    found = Counter(detect_language(rows[place]["text"]) for place in places)
    learned = [code for code, count in found.most_common() if code and count >= _LEAST_SHARE * len(places)]
    return list(dict.fromkeys([*known, *learned]))
