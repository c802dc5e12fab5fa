"""One voice for the processes that a launcher starts on a machine."""

import atexit
import logging
import os
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from ..core import AbsaError

_SECONDS_TO_BE_STOPPED = 15


@contextmanager
def first_rank_speaks() -> Iterator[None]:
    """The other ranks show no notes and no progress, and only the errors that are theirs alone."""
    if "LOCAL_RANK" in os.environ:
        atexit.register(_leave_group)
    if int(os.environ.get("LOCAL_RANK", 0)) <= 0:
        yield
        return
    import datasets
    import transformers

    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore")
    datasets.disable_progress_bars()
    transformers.logging.disable_progress_bar()
    try:
        yield
    except (AbsaError, OSError):
        # If the first rank has the same error, the launcher stops this one meanwhile.
        time.sleep(_SECONDS_TO_BE_STOPPED)
        raise


def _leave_group() -> None:
    from torch import distributed

    if distributed.is_available() and distributed.is_initialized():
        distributed.destroy_process_group()
