"""Which rows make each batch, the same for any number of devices."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from datasets import Dataset
from torch.utils import data

from ..core import AbsaError
from ..data.rows import label_names

if TYPE_CHECKING:
    from .trainer import AbsaTrainer

FILLER = -1
SOFT_LABELS = "soft_labels"
"""A column with each aspect's distribution over the data's labels, or null where its label stays as it is."""
_BATCHES_SORTED_TOGETHER = 24


class Rows(data.Dataset):
    """A dataset's rows with the model's label ids, and an empty row at the index `FILLER`."""

    def __init__(self, dataset: Any, labels: Sequence[str]) -> None:
        self._dataset = dataset
        self._names = list(labels)
        """By the rows' own label ids."""
        if isinstance(dataset, Dataset):
            self._dataset = dataset.with_format(None)
            self._names = label_names(dataset) or self._names
        self._ids = {label: index for index, label in enumerate(labels)}

    def __len__(self) -> int:
        return len(self._dataset)

    def __getitem__(self, index: int) -> dict[str, Any]:
        if index == FILLER:
            return {"text": "", "aspects": []}
        row = self._dataset[index]
        labels = [item.get("label") for item in row["aspects"]]
        for place, soft in enumerate(row.get(SOFT_LABELS) or ()):
            if soft is not None:
                labels[place] = dict(zip(self._names, soft, strict=True))
        aspects = zip(row["aspects"], labels, strict=True)
        return {**row, "aspects": [{**item, "label": self._id(label)} for item, label in aspects]}

    def lengths(self, column: str) -> list[int]:
        rows = self._dataset
        if isinstance(rows, Dataset):
            rows = rows.select_columns([name for name in ("text", column) if name in rows.features])
        return [row.get(column) or len(row["text"]) for row in rows]

    def _id(self, label: Any) -> int | list[float]:
        """A mapping from names to probabilities gives those, in the model's order."""
        if isinstance(label, Mapping):
            chances = {self._id(name): chance for name, chance in label.items() if chance}
            return [chances.get(index, 0.0) for index in self._ids.values()]
        if label is None or (isinstance(label, int) and label < 0):
            return -1
        name = self._names[label] if isinstance(label, int) and label < len(self._names) else label
        if name not in self._ids:
            raise AbsaError(f"The data has the label {name!r}, and the model only {', '.join(self._ids)}.")
        return self._ids[name]


@dataclass
class GlobalBatchSampler(data.Sampler[int]):
    """Rows in batches that are each as large as all devices' batches together.

    The last batch is completed with `FILLER`, where accelerate would repeat rows. The order depends only
    on the seed and the epoch, so a resumed run sees what an unbroken one would.
    """

    lengths: Sequence[int]
    _: KW_ONLY
    batch_size: int
    seed: int
    epoch: Callable[[], int]
    strategy: str = "group_by_length"
    drop_last: bool = False

    @classmethod
    def for_trainer(cls, trainer: "AbsaTrainer", batch_size: int, rows: Rows) -> Self:
        args = trainer.args
        if not getattr(args.accelerator_config, "split_batches", False):
            batch_size *= args.world_size
        strategy = args.train_sampling_strategy
        if strategy == "random" and trainer.like_lengths:
            strategy = "group_by_length"
        return cls(
            rows.lengths(args.length_column_name),
            batch_size=batch_size,
            seed=args.seed if args.data_seed is None else args.data_seed,
            epoch=lambda: int(trainer.state.epoch or 0),
            strategy=strategy,
            drop_last=args.dataloader_drop_last,
        )

    def __len__(self) -> int:
        batches, rest = divmod(len(self.lengths), self.batch_size)
        if rest and not self.drop_last:
            batches += 1
        return batches * self.batch_size

    def __iter__(self) -> Iterator[int]:
        random = np.random.default_rng([self.seed, self.epoch()])
        rows = np.arange(len(self.lengths))
        if self.strategy != "sequential":
            random.shuffle(rows)
        rows = rows[: len(self)]
        if self.strategy in ("sequential", "random"):
            return iter(self._filled(rows).tolist())
        batches = self._filled(self._sorted_in_groups(rows)).reshape(-1, self.batch_size)
        return iter(random.permutation(batches).ravel().tolist())

    def _sorted_in_groups(self, rows: np.ndarray) -> np.ndarray:
        """By length, within each run of a few batches."""
        lengths, step = np.array(self.lengths), self.batch_size * _BATCHES_SORTED_TOGETHER
        groups = np.split(rows, range(step, len(rows), step))
        return np.concatenate([group[lengths[group].argsort(kind="stable")] for group in groups])

    def _filled(self, rows: np.ndarray) -> np.ndarray:
        return np.pad(rows, (0, len(self) - len(rows)), constant_values=FILLER)
