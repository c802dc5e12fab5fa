"""Flags made from the fields of dataclasses."""

import argparse
from collections.abc import Iterable
from dataclasses import field, fields, make_dataclass
from typing import Any


def add_flags(parser: argparse.ArgumentParser, title: str, options: Any) -> None:
    """A flag that is not given stays out of the namespace, so that a recipe or a default can set it."""
    from transformers import HfArgumentParser

    group = parser.add_argument_group(title)
    for action in HfArgumentParser(options, add_help=False)._actions:
        action.default, action.required = argparse.SUPPRESS, False
        action.option_strings = action.option_strings[:1]
        group._add_action(action)


def add_architecture_flags(parser: argparse.ArgumentParser, *, network: bool) -> None:
    """Each architecture's graph settings and, with `network`, those of its config."""
    from ..models.architectures import ARCHITECTURES

    kinds: dict[str, Any] = {}
    defaults: dict[str, list[str]] = {}
    for row in ARCHITECTURES:
        options: Iterable[Any] = fields(row.processor.settings_class)
        if network:
            options = [
                *options,
                *(item for item in fields(row.config) if item.name in row.config.option_names()),
            ]
        for item in options:
            is_list = isinstance(item.default, tuple)
            kinds[item.name] = list[str] if is_list else item.type
            shown = " ".join(item.default) if is_list else item.default
            defaults.setdefault(item.name, []).append(f"{shown} for {row.name}")
    merged = [
        (name, kind, field(default=None, metadata={"help": f"Default: {'; '.join(defaults[name])}."}))
        for name, kind in kinds.items()
    ]
    add_flags(
        parser, "the architecture (see docs/yoro.md and docs/pcb-gcn.md)", make_dataclass("Settings", merged)
    )
