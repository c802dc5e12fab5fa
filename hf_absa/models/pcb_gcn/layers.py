"""PCB-GCN's stages between the embedding and the classifier."""

import torch
from torch import Tensor, nn


class BiLstm(nn.Module):
    """Each direction meets the padding last, so no packing is needed and ONNX can follow."""

    def __init__(self, input_size: int, size: int) -> None:
        super().__init__()
        self.rightwards = nn.LSTM(input_size, size, batch_first=True)
        self.leftwards = nn.LSTM(input_size, size, batch_first=True)

    def forward(self, states: Tensor, words: Tensor) -> Tensor:
        """`[passes, words, input]` to `[passes, words, 2 * size]`. `words` is false at padding."""
        positions = torch.arange(states.shape[1], device=states.device)
        mirrored = torch.where(words, words.sum(1, keepdim=True) - 1 - positions, positions)[..., None]

        def reverse(values: Tensor) -> Tensor:
            return values.gather(1, mirrored.expand(-1, -1, values.shape[-1]))

        return torch.cat([self.rightwards(states)[0], reverse(self.leftwards(reverse(states))[0])], dim=-1)


class ResidualGcnLayer(nn.Module):
    """G' = LayerNorm(G + W [ReLU(Â G W→) ; ReLU(Âᵀ G W←)]).

    Â is A' with self-loops, each row divided by its number of arcs. Dividing by their weight
    instead would undo the enhancement.
    """

    def __init__(self, size: int, *, bidirectional: bool) -> None:
        super().__init__()
        self.directions = nn.ModuleList(nn.Linear(size, size) for _ in range(2 if bidirectional else 1))
        self.merge = nn.Linear(len(self.directions) * size, size)
        self.norm = nn.LayerNorm(size)

    def forward(self, states: Tensor, adjacency: Tensor) -> Tensor:
        """`states` is `[passes, words, size]`, and `adjacency` `[passes, heads, dependents]`."""
        results = []
        for linear, arcs in zip(self.directions, (adjacency, adjacency.transpose(1, 2)), strict=False):
            degree = (arcs > 0).to(arcs.dtype).sum(-1, keepdim=True) + 1
            results.append(torch.relu(linear((arcs @ states + states) / degree)))
        return self.norm(states + self.merge(torch.cat(results, dim=-1)))


class CollaborativeFusion(nn.Module):
    """F = tanh(H W Gᵀ), and the result is W_o [H + softmax(F) G ; G + softmax(Fᵀ) H]."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.affinity = nn.Linear(size, size, bias=False)
        self.merge = nn.Linear(2 * size, size)

    def forward(self, context: Tensor, graph: Tensor, words: Tensor) -> Tensor:
        """`context`, `graph` and the result are `[passes, words, size]`. `words` is false at padding."""
        # Scaled, so that tanh does not start saturated.
        collaboration = torch.tanh(self.affinity(context) @ graph.transpose(1, 2) / context.shape[-1] ** 0.5)

        def attend(scores: Tensor, values: Tensor) -> Tensor:
            return scores.masked_fill(~words[:, None], -1e4).softmax(-1) @ values

        sides = [
            context + attend(collaboration, graph),
            graph + attend(collaboration.transpose(1, 2), context),
        ]
        return self.merge(torch.cat(sides, dim=-1))


class CoAttentionFusion(nn.Module):
    """Parallel co-attention (Lu et al. 2016), where F multiplies the other side's projected states.

    With F = tanh(H W Gᵀ), one side is H' = tanh(H W_h + F G W_g), plus the summary softmax(H' w_h)ᵀ H.
    The other is its mirror image, and the result is W_o [one ; other].
    """

    def __init__(self, size: int) -> None:
        super().__init__()
        self.affinity = nn.Linear(size, size, bias=False)
        self.projections = nn.ModuleList(nn.Linear(size, size) for _ in range(2))
        self.scorers = nn.ModuleList(nn.Linear(size, 1, bias=False) for _ in range(2))
        self.merge = nn.Linear(2 * size, size)

    def forward(self, context: Tensor, graph: Tensor, words: Tensor) -> Tensor:
        """`context`, `graph` and the result are `[passes, words, size]`. `words` is false at padding."""
        collaboration = torch.tanh(self.affinity(context) @ graph.transpose(1, 2) / context.shape[-1] ** 0.5)
        states, crossings = (context, graph), (collaboration, collaboration.transpose(1, 2))
        projected = [self.projections[side](states[side]) * words[..., None] for side in (0, 1)]
        sides = []
        for side in (0, 1):
            enriched = torch.tanh(projected[side] + crossings[side] @ projected[1 - side])
            attention = self.scorers[side](enriched).masked_fill(~words[..., None], -1e4).softmax(1)
            sides.append(enriched + attention.transpose(1, 2) @ states[side])
        return self.merge(torch.cat(sides, dim=-1))
