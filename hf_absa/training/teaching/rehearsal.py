"""Keep what a model knew, by holding it to how it read some model-written reviews of many subjects."""

import random
from itertools import cycle
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from ...text.samples import sample_reviews

_TEXTS_IN_A_STEP = 4
_STATES_WEIGHT = 5.0
_TAGS_WEIGHT = 15.0


class Rehearsal:
    """Every head reads the encoder's states, so a text's states say far more than its labels would."""

    @torch.no_grad()
    def __init__(self, model: Any, tokenizer: Any) -> None:
        texts = sample_reviews()
        batches = [
            tokenizer(texts[start : start + _TEXTS_IN_A_STEP], padding=True, return_tensors="pt")
            for start in range(0, len(texts), _TEXTS_IN_A_STEP)
        ]
        random.Random(0).shuffle(batches)
        self._model = model
        self._batches = cycle([(batch, *self._read(batch)) for batch in batches])

    def drift(self) -> Tensor:
        """A loss, on the next few texts."""
        batch, old_states, old_tags = next(self._batches)
        states, tags = self._read(batch)
        moved = 1 - functional.cosine_similarity(states, old_states).mean()
        retagged = functional.kl_div(tags, old_tags, reduction="batchmean", log_target=True)
        return _STATES_WEIGHT * moved + _TAGS_WEIGHT * retagged

    def _read(self, batch: Any) -> tuple[Tensor, Tensor]:
        """The states, `[tokens, hidden]`, and the log-chances of the aspects' tags, `[tokens, tags]`."""
        model = self._model
        ids, mask = (batch[name].to(model.device) for name in ("input_ids", "attention_mask"))
        states = model.encode(ids, mask, None)[mask.bool()]
        tags = model.extraction_head(states) if model.config.extracts else states.new_zeros(len(states), 1)
        return states, tags.log_softmax(-1)
