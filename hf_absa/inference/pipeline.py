"""The `aspect-sentiment` task."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from os import PathLike
from typing import Any, NamedTuple

import torch
from transformers import Pipeline

from ..core import AbsaError, Example, Segment, located
from ..models.architectures import find_architecture
from ..models.base import AbsaConfig, AbsaModel, AbsaOutput, AbsaProcessor, Pass
from ..models.base.inputs import Request, read_input
from ..text.markup import PlainText
from .asking import KEYWORDS, Asked, read_keywords
from .batching import batches, one_ahead, windows
from .onednn import use_onednn
from .results import Entry, assemble, read_output

TASK = "aspect-sentiment"
_SEGMENTS_IN_A_JOB = 512


class Options(NamedTuple):
    batch_size: int
    asked: Asked
    switches: dict[str, Any]
    """What the model is given with every batch."""


class Job(NamedTuple):
    """Segments of like length, each with its input's place in the window."""

    segments: list[tuple[int, Segment]]
    extract: bool


class Batch(NamedTuple):
    owners: list[int]
    passes: list[Pass]
    inputs: dict[str, Any]


class AspectSentimentPipeline(Pipeline):
    """The sentiment of each aspect of each text.

    Call it with a string, with `{"text": ..., "aspects": ...}`, or with a list, generator or dataset
    column of either. It gives a list of entries for each input; a generator gives a generator.

    Args:
        aspects: for the inputs that have none of their own: terms, or `(start, end)` pairs.
        top_k: None adds every label's probability under `scores`, and a number above 1 that many.
        opinions: add each aspect's opinion words. By default, models that extract aspects do.
        implicit: add an entry for each opinion whose subject is not named.
        per_opinion: give an entry to each pair of aspect and opinion, with its own label.
        topics: names, a mapping from name to description or example words, or True for the model's own.
        topic_scores: add every topic's score.
        batch_size: the most sequences that go through the encoder at once.
    """

    _load_processor: Any = None  # If there is a name to load it by. A model object knows its own.
    _load_tokenizer: Any = False
    _load_image_processor: Any = False
    _load_video_processor: Any = False
    _load_feature_extractor: Any = False
    model: AbsaModel
    processor: AbsaProcessor

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # A compiled model, or one with an adapter, passes attributes on to the model inside it.
        if not isinstance(self.model.config, AbsaConfig):
            raise AbsaError(
                f"The {TASK} pipeline needs a model and a processor of hf_absa's, and received "
                f"{type(self.model).__name__}. Try model=hf_absa.starter()."
            )
        kind = find_architecture(self.model.config).processor
        self.processor = self.processor or self.model.companions.find_processor()
        if not isinstance(self.processor, kind):
            raise AbsaError(f"The model has no saved {kind.__name__}, and was given none: pass processor=.")
        self.processor = self.processor.for_model(self.model.config)
        if isinstance(self.model, AbsaModel):
            use_onednn(self.model)

    @property
    def labels(self) -> list[str]:
        return self.model.config.labels

    @property
    def extracts(self) -> bool:
        return self.model.config.extracts

    @property
    def gives_opinions(self) -> bool:
        return self.model.config.gives_opinions

    @property
    def languages(self) -> list[str]:
        """Those that the model's card lists."""
        return self.model.companions.languages()

    @property
    def takes_any_topic(self) -> bool:
        return getattr(self.model.config, "open_topics", False)

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        if unknown := sorted(options.keys() - {*KEYWORDS, "num_workers"}):
            raise TypeError(f"Expected {', '.join(KEYWORDS[:-1])} or batch_size, received {unknown[0]!r}.")
        for name in ("top_k", "batch_size"):
            if (value := options.get(name)) is not None and not (isinstance(value, int) and value > 0):
                raise AbsaError(f"Expected {name} to be None or a whole number above 0, received {value!r}.")
        return options, {}, {}

    def __call__(self, inputs: Any, aspects: Any = None, **kwargs: Any) -> Any:  # type: ignore[override]
        given = self._preprocess_params | self._sanitize_parameters(**kwargs)[0]
        aspects = given.get("aspects") if aspects is None else aspects
        aspects = list(aspects) if isinstance(aspects, Iterator) else aspects
        asked = read_keywords(given, self.model.config)
        batch_size = given.get("batch_size") or self._batch_size or (32 if self.device.type == "cpu" else 256)
        options = Options(batch_size, asked, self._switches(asked, batch_size))
        if isinstance(inputs, str | bytes | Mapping) or not isinstance(
            inputs, Iterable | torch.utils.data.Dataset
        ):
            return next(self._stream([inputs], aspects, options))
        if hasattr(inputs, "columns") and hasattr(inputs, "to_dict"):
            inputs = inputs.to_dict("records")  # Iterating a frame would give its columns' names.
        results = self._stream(inputs, aspects, options)
        return results if isinstance(inputs, Iterator) else list(results)

    def _switches(self, asked: Asked, batch_size: int) -> dict[str, Any]:
        wants_pairs = asked.opinions or asked.implicit or asked.per_opinion or asked.topics
        switches: dict[str, Any] = {"opinions": True} if asked.opinions else {}
        switches |= {"pairs": True} if wants_pairs and self.model.config.has_head("opinions") else {}
        if asked.topics:
            texts, vectors = list(asked.topics.values()), []
            with self._predicting():
                for start in range(0, len(texts), batch_size):
                    names = self.processor.encode_topics(texts[start : start + batch_size])
                    vectors.append(
                        self.model.embed_topics(**self._ensure_tensor_on_device(names, self.device))
                    )
            switches["topic_vectors"] = torch.cat(vectors)
        return switches

    def _stream(self, inputs: Any, aspects: Any, options: Options) -> Iterator[list[Entry]]:
        # On an accelerator, the CPU prepares the next job meanwhile.
        run = map if self.device.type == "cpu" else one_ahead
        done = 0
        for window in windows(read_input(item, index, aspects) for index, item in enumerate(inputs)):
            entries: list[list[tuple[int | None, Entry]]] = [[] for _ in window]
            plains = {
                place: PlainText(example.text)
                for place, (example, answers) in enumerate(window)
                if answers is None and example.parse is None and ("&" in example.text or "<" in example.text)
            }
            for place, plain in plains.items():
                window[place] = Request(Example(plain.text), None)
            jobs = self.plan(window, first_index=done, options=options)
            for prepared in run(lambda job: self.preprocess(job, options=options), jobs):
                for batch in prepared:
                    for row, aspect, entry in self.postprocess(
                        self._forward(batch), batch=batch, options=options
                    ):
                        entries[batch.owners[row]].append((aspect, entry))
            for place, own in enumerate(entries):
                found = assemble(window[place], own, options.asked)
                yield list(map(plains[place].in_given, found)) if place in plains else found
            done += len(window)

    def plan(self, window: Sequence[Request], *, first_index: int, options: Options) -> Iterator[Job]:
        """Cut the inputs into segments, and group those by length."""
        size, implicit = max(_SEGMENTS_IN_A_JOB, options.batch_size), options.asked.implicit
        segments: dict[bool, list[tuple[int, Segment]]] = {False: [], True: []}
        for place, (example, answers) in enumerate(window):
            extract = answers is None and self.extracts
            with located(f"Input {first_index + place}"):
                if answers is None and not (extract or implicit):
                    raise AbsaError(
                        'this model cannot find aspects by itself. Pass them, as in aspects=["food"], '
                        "or use model=hf_absa.starter()."
                    )
                segments[extract] += [
                    (place, s) for s in self.processor.segment(example) if extract or implicit or s.aspects
                ]
        for extract, group in segments.items():
            group.sort(key=lambda pair: len(pair[1].text))
            for start in range(0, len(group), size):
                yield Job(group[start : start + size], extract)

    def preprocess(self, job: Job, *, options: Options) -> list[Batch]:  # type: ignore[override]
        encoded = self.processor.encode(self.processor.prepare([segment for _, segment in job.segments]))
        owners = [owner for (owner, _), group in zip(job.segments, encoded, strict=True) for _ in group]
        passes = [item for group in encoded for item in group]
        switches = options.switches | ({"extract": True} if job.extract else {})
        prepared = []
        for indices in batches(passes, options.batch_size):
            chosen = [passes[index] for index in indices]
            prepared.append(
                Batch([owners[index] for index in indices], chosen, self.processor.pad(chosen) | switches)
            )
        return prepared

    @contextmanager
    def _predicting(self) -> Iterator[None]:
        if self.model.training:
            self.model.eval()
        with self.device_placement(), torch.inference_mode():
            yield

    def _forward(self, batch: Batch) -> AbsaOutput:  # type: ignore[override]
        with self._predicting():
            return self.model(**self._ensure_tensor_on_device(batch.inputs, self.device))

    def postprocess(  # type: ignore[override]
        self, output: AbsaOutput, *, batch: Batch, options: Options
    ) -> Iterator[tuple[int, int | None, Entry]]:
        return read_output(output, batch.passes, self.model.config, options.asked)

    def save_pretrained(self, save_directory: str | PathLike, **kwargs: Any) -> None:
        """The stock method leaves the processor out, and makes the checkpoint demand `trust_remote_code`."""
        self.model.save_pretrained(save_directory, **kwargs)
        self.processor.save_pretrained(save_directory)

    def push_to_hub(self, *args: Any, **kwargs: Any) -> Any:
        """Push the model with this pipeline's processor, and with the model's card."""
        self.model.companions.processor = self.processor
        return self.model.push_to_hub(*args, **kwargs)
