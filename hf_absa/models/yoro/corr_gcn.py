"""The relational graph convolution."""

import torch
from torch import Tensor, nn

from ..base.modeling import where_used
from .graph import RELATIONS


def normalize(one_hot: Tensor, to_anchors: Tensor, to_words: Tensor, mode: str) -> tuple[Tensor, Tensor]:
    """Â for each relation. `one_hot` is `[passes, slots, words]`, and the matrices are a `Star`'s."""
    anchor_degree = to_anchors.sum(-1, keepdim=True)  # [passes, relations, slots, 1]
    word_degree = to_words.sum(-2, keepdim=True)  # [passes, relations, 1, words]
    # Every edge weighs at least 1, so the clamps only guard the empty rows.
    if mode == "row":
        return to_anchors / anchor_degree.clamp(min=1), to_words / word_degree.clamp(min=1)
    word_degree = word_degree + (anchor_degree * one_hot[:, None]).sum(-2, keepdim=True)
    scale = (anchor_degree * word_degree).clamp(min=1).rsqrt()
    return to_anchors * scale, to_words * scale


class CorrGcnLayer(nn.Module):
    """h_i' = ReLU(Σ_r Σ_j Â_r[i, j] W_r h_j + W_self h_i + b).

    The relations' matrices only ever multiply one vector per anchor: the anchor's own, which the
    words receive, and the weighted sum of the words, which the anchor receives.
    """

    def __init__(self, size: int, *, bias: bool = False) -> None:
        super().__init__()
        self.relations = nn.ModuleList(nn.Linear(size, size, bias=False) for _ in RELATIONS)
        self.loop = nn.Linear(size, size, bias=bias)

    def forward(
        self, states: Tensor, one_hot: Tensor, to_anchors: Tensor, to_words: Tensor | None = None
    ) -> Tensor:
        """The new states, `[passes, words, size]`. Without `to_words`, the anchors', `[passes, slots, size]`.

        Args:
            states: `[passes, words, size]`.
            one_hot: `[passes, slots, words]`.
            to_anchors, to_words: `[passes, relations, slots, words]`.
        """
        passes, relations, slots, _ = to_anchors.shape
        anchors, used = one_hot @ states, one_hot.sum(-1) > 0
        summed = (to_anchors.flatten(1, 2) @ states).reshape(passes, relations, slots, -1)
        received = where_used(self._receive, summed.transpose(1, 2), used)
        if to_words is None:
            return torch.relu(received + self.loop(anchors))
        sent = torch.cat([*(where_used(linear, anchors, used) for linear in self.relations), received], dim=1)
        routes = torch.cat(
            [to_words.flatten(1, 2), one_hot], dim=1
        )  # [passes, (relations + 1) * slots, words]
        return torch.relu(routes.transpose(1, 2) @ sent + self.loop(states))

    def _receive(self, summed: Tensor) -> Tensor:
        """`[anchors, relations, size]` to `[anchors, size]`."""
        return torch.stack([linear(summed[:, r]) for r, linear in enumerate(self.relations)]).sum(0)
