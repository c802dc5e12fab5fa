"""Gather the spellings of one aspect: "Battery", "battery" and "the batteries"."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping

from .languages import stems
from .mentions import fold

_ARTICLE = re.compile(r"^(?:the|an?) (?=\w\w)")
_JOINERS = re.compile(r"[\s\-‐‑]+")
_PLURALS = [
    (re.compile(ending), singular)
    for ending, singular in (
        (r"(?<=..)(?<!s)s$", ""),
        (r"(?<=..)ies$", "y"),
        (r"(?:(?<=[sxzo])|(?<=[cs]h))es$", ""),
        (r"ves$", "fe"),
        (r"ves$", "f"),
    )
]
_NOT_PLURALS = {"news", "lens", "ios", "gps", "plus"}


def group_variants(names: Counter[str], languages: Mapping[str, str] | None = None) -> dict[str, str]:
    """Map each name to the commonest spelling of its group.

    A plural joins its singular only if that is among the names, so no word is stemmed into a non-word.
    Names in other `languages` also join by their stems.
    """
    keys = {name: _JOINERS.sub("", _ARTICLE.sub("", fold(name))) or name for name in names}
    known = set(keys.values())
    groups: dict[str, list[str]] = defaultdict(list)
    for name, key in keys.items():
        groups[_singular(key, known)].append(name)
    merged: dict[tuple[str, str], list[str]] = defaultdict(list)
    for key, members in groups.items():
        stem = next(filter(None, (stems(name, (languages or {}).get(name)) for name in members)), None)
        merged[("stem", stem) if stem else ("word", key)] += members
    leaders = {}
    for members in merged.values():
        leader = min(members, key=lambda name: (-names[name], not name.islower(), len(name), name))
        leaders.update(dict.fromkeys(members, leader))
    return leaders


def _singular(key: str, known: set[str]) -> str:
    if key in _NOT_PLURALS or not key.endswith("s"):
        return key
    candidates = (ending.sub(singular, key) for ending, singular in _PLURALS if ending.search(key))
    return next((candidate for candidate in candidates if candidate in known), key)
