"""Linear layers that predict through oneDNN.

PyTorch sends float32 matrix products to MKL, which leaves AVX-512 unused on AMD's CPUs and so runs at
half speed. With AVX2 alone, MKL is the faster by a tenth.
"""

import torch
from torch import Tensor, nn

_LEAST_WEIGHTS = 64 * 1024


class OneDnnLinear(nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        is_plain = input.is_cpu and input.dtype == self.weight.dtype == torch.float32
        if is_plain and torch.is_inference_mode_enabled() and not torch.is_autocast_enabled("cpu"):
            return torch.ops.mkldnn._linear_pointwise(input, self.weight, self.bias, "none", [], "")
        return super().forward(input)


def use_onednn(model: nn.Module) -> None:
    """The weights, their names and everything outside inference mode stay as they are."""
    is_faster = torch.backends.cpu.get_cpu_capability() == "AVX512"
    if is_faster and torch.backends.mkldnn.is_available() and hasattr(torch.ops.mkldnn, "_linear_pointwise"):
        for module in model.modules():
            if type(module) is nn.Linear and module.weight.numel() >= _LEAST_WEIGHTS:
                module.__class__ = OneDnnLinear
