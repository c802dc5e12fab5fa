"""Share the chunks among the processes that `accelerate launch` or `torchrun` started."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from itertools import islice
from typing import Any, TypeVar

Item = TypeVar("Item")
Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Ranks:
    """The first rank alone writes, so the others need nothing but the input and the model."""

    index: int = 0
    size: int = 1
    device: str | None = None

    def from_first(self, value: Any) -> Any:
        if self.size == 1:
            return value
        import torch.distributed as dist

        box = [value]
        dist.broadcast_object_list(box, src=0)
        return box[0]

    def share(self, items: Iterable[Item], work: Callable[[Item], Answer]) -> Iterator[tuple[Item, Answer]]:
        """Each rank works on one item of every round. The first gets all answers in order; the rest, none."""
        remaining = iter(items)
        while round_ := list(islice(remaining, self.size)):
            answer = work(round_[self.index]) if self.index < len(round_) else None
            yield from zip(round_, self._gather(answer), strict=False)

    def _gather(self, answer: Any) -> list[Any]:
        if self.size == 1:
            return [answer]
        import torch.distributed as dist

        answers = [None] * self.size if self.index == 0 else None
        dist.gather_object(answer, answers, dst=0)
        return answers or []


@contextmanager
def launched_ranks() -> Iterator[Ranks]:
    if int(os.environ.get("WORLD_SIZE") or 1) < 2 or not {"RANK", "MASTER_ADDR"} <= os.environ.keys():
        yield Ranks()
        return
    import torch
    import torch.distributed as dist

    # Only small Python objects travel, so gloo serves GPUs as well. One chunk can take long on a CPU.
    dist.init_process_group("gloo", timeout=timedelta(hours=6))
    gpus = torch.cuda.device_count()
    device = f"cuda:{int(os.environ.get('LOCAL_RANK', 0)) % gpus}" if gpus else None
    try:
        yield Ranks(dist.get_rank(), dist.get_world_size(), device)
    finally:
        dist.destroy_process_group()
