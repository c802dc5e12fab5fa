"""Whether one model really differs from another on the same texts."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from hf_absa.core import AbsaError

from .confusion import LabelIds, accuracy, confusion_per_text, macro_f1

_DRAWS_AT_ONCE = 2_000_000


def paired_bootstrap(
    first: LabelIds,
    second: LabelIds,
    references: LabelIds,
    *,
    labels: Sequence[str],
    samples: int = 10_000,
    seed: int = 0,
) -> dict[str, Any]:
    """Give both models' accuracy and macro-F1, first minus second, and that difference's 95% interval.

    Whole texts are resampled, because the errors on one text's aspects are not independent.
    """
    if samples < 1:
        raise AbsaError(f"The bootstrap needs at least one sample, received {samples}.")
    # [texts, 2, labels, labels]
    per_text = np.stack([confusion_per_text(side, references, labels) for side in (first, second)], axis=1)
    per_text = per_text[per_text.any((1, 2, 3))]
    resampled = _resampled_sums(per_text, samples, np.random.default_rng(seed))

    result: dict[str, Any] = {"samples": samples}
    for name, score in (("accuracy", accuracy), ("macro_f1", macro_f1)):
        observed, drawn = score(per_text.sum(0)), score(resampled)  # [2], [samples, 2]
        result[name] = {
            "first": float(observed[0]),
            "second": float(observed[1]),
            "difference": float(observed[0] - observed[1]),
            "interval": np.percentile(drawn[:, 0] - drawn[:, 1], [2.5, 97.5]).tolist(),
        }
    return result


def _resampled_sums(rows: np.ndarray, samples: int, generator: np.random.Generator) -> np.ndarray:
    """`[texts, ...]` to `[samples, ...]`, each the sum of as many rows drawn with replacement."""
    # Most texts have the same counts as many others, so it is enough to draw how often each kind comes up.
    kinds, frequency = np.unique(rows, axis=0, return_counts=True)  # [kinds, ...], [kinds]
    step = max(1, _DRAWS_AT_ONCE // len(kinds))
    sums = []
    for done in range(0, samples, step):
        draws = generator.multinomial(len(rows), frequency / len(rows), size=min(step, samples - done))
        sums.append(np.tensordot(draws.astype(np.float64), kinds, axes=1))  # [step, ...]
    return np.concatenate(sums)
