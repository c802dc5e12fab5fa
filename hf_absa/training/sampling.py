"""Which rows make each batch, the same for any number of devices."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from datasets import Dataset
from torch.utils import data

from ..core import AbsaError
from ..data.rows import label_names

FILLER = -1
_BATCHES_SORTED_TOGETHER = 24


class Rows(data.Dataset):
    """A dataset's rows with the model's label ids, and an empty row at the index `FILLER`."""

    def __init__(self, dataset: Any, labels: Sequence[str]) -> None:
        is_typed = isinstance(dataset, Dataset)
        self._dataset = dataset.with_format(None) if is_typed else dataset
        self._names = (label_names(dataset) if is_typed else []) or list(labels)
        self._ids = {label: index for index, label in enumerate(labels)}

    def __len__(self) -> int:
        return len(self._dataset)

    def __getitem__(self, index: int) -> dict[str, Any]:
        if index == FILLER:
            return {"text": "", "aspects": []}
        row = self._dataset[index]
        return {**row, "aspects": [{**item, "label": self._id(item.get("label"))} for item in row["aspects"]]}

    def lengths(self) -> list[int]:
        rows = self._dataset.select_columns("text") if isinstance(self._dataset, Dataset) else self._dataset
        return [len(row["text"]) for row in rows]

    def _id(self, label: int | str | None) -> int:
        if label is None or (isinstance(label, int) and label < 0):
            return -1
        name = self._names[label] if isinstance(label, int) and label < len(self._names) else label
        if name not in self._ids:
            raise AbsaError(f"The data has the label {name!r}, and the model only {', '.join(self._ids)}.")
        return self._ids[name]


class GlobalBatchSampler(data.Sampler[int]):
    """Shuffles rows into batches of like length, each as large as all devices' batches together.

    The last batch is completed with `FILLER`, where accelerate would repeat rows. The order depends only
    on the seed and the epoch, so a resumed run sees what an unbroken one would.
    """

    def __init__(
        self, lengths: Sequence[int], *, batch_size: int, seed: int, epoch: Callable[[], int]
    ) -> None:
        self._lengths, self._batch_size, self._seed, self._epoch = np.array(lengths), batch_size, seed, epoch

    def __len__(self) -> int:
        return -(-len(self._lengths) // self._batch_size) * self._batch_size

    def __iter__(self) -> Iterator[int]:
        random = np.random.default_rng([self._seed, self._epoch()])
        order = np.full(len(self), FILLER)
        order[: len(self._lengths)] = random.permutation(len(self._lengths))
        step = self._batch_size * _BATCHES_SORTED_TOGETHER
        for start in range(0, len(self._lengths), step):
            group = order[start : min(start + step, len(self._lengths))]
            group[:] = group[self._lengths[group].argsort(kind="stable")]
        return iter(random.permutation(order.reshape(-1, self._batch_size)).ravel().tolist())
