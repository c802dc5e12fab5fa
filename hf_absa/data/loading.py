"""One call from a benchmark's name, a file or a table to a dataset."""

import logging
from collections.abc import Mapping
from dataclasses import fields
from os import PathLike
from pathlib import Path
from typing import Any

from datasets import DatasetDict

from ..core import AbsaError
from ..readers.options import ReadOptions
from ..readers.sources import checked_file, read_source
from .benchmarks import BENCHMARKS, benchmark_name
from .builder import AbsaBenchmarks
from .cache import Loaded, cached, code_hash
from .download import cache_folder, file_hash
from .labelling import settle_labels
from .rows import features_for, to_dataset, with_content_fingerprint

logger = logging.getLogger(__name__)


def load_absa(
    source: Any, processor: Any = None, *, num_proc: int | None = None, **read_options: Any
) -> DatasetDict:
    """Load labelled data, with a row for each text.

    Args:
        source: A benchmark's name, or a prepared dataset's folder or Hub id. Or a file, a pandas frame or a
            `Dataset`, which becomes the split `train`. Or a mapping from split to one of these three.
        processor: Parses each text and attaches its graphs, as the columns `segments` and `graph_settings`.
        num_proc: How many processes parse.
        read_options: The fields of `ReadOptions`.

    Whatever is left out, merged or renamed is logged as a warning.
    """
    known = [field.name for field in fields(ReadOptions)]
    if unknown := sorted(set(read_options) - set(known)):
        raise AbsaError(f"load_absa has no option {unknown[0]!r}. Its options are {', '.join(known)}.")
    data = _load(source, ReadOptions(**read_options))
    if processor is None:
        return data
    from .graphs import attach_graphs

    return DatasetDict(
        {name: attach_graphs(split, processor, num_proc=num_proc) for name, split in data.items()}
    )


def _load(source: Any, options: ReadOptions) -> DatasetDict:
    if name := benchmark_name(source):
        return _load_benchmark(name)
    if isinstance(source, str | PathLike) and not Path(source).expanduser().exists():
        raise AbsaError(f"{source} is neither a file nor a benchmark ({', '.join(BENCHMARKS)}).")
    return _load_splits(source if isinstance(source, Mapping) else {"train": source}, options)


def _load_benchmark(name: str) -> DatasetDict:
    builder = AbsaBenchmarks(name, cache_dir=str(cache_folder()))
    builder.download_and_prepare()
    for note in builder.info.description.splitlines():
        logger.warning("%s", note)
    return DatasetDict(
        {str(split): with_content_fingerprint(rows) for split, rows in builder.as_dataset().items()}
    )


def _load_splits(sources: Mapping[str, Any], options: ReadOptions) -> DatasetDict:
    if not sources:
        raise AbsaError('Expected a mapping such as {"train": "train.csv"}, received an empty one.')
    sources = {str(split): source for split, source in sources.items()}
    files = {split: checked_file(file) for split, file in sources.items() if isinstance(file, str | PathLike)}
    if len(files) == len(sources):
        key = code_hash(options, [(split, file.suffix, file_hash(file)) for split, file in files.items()])
        data, notes = cached(key, lambda: _read(sources, options))
    else:
        data, notes = _read(sources, options)
    for split, split_notes in notes.items():
        for note in split_notes:
            logger.warning("%s: %s", files.get(split, split), note)
    return data


def _read(sources: Mapping[str, Any], options: ReadOptions) -> Loaded:
    readings = {split: read_source(source, options) for split, source in sources.items()}
    labelled = settle_labels(readings, options.renamed_labels())
    features = features_for([e for examples in labelled.examples.values() for e in examples], labelled.labels)
    splits = {
        split: to_dataset(examples, labelled.labels, features)
        for split, examples in labelled.examples.items()
    }
    return DatasetDict(splits), labelled.notes
