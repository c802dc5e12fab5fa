"""Linear layers that predict through oneDNN.

PyTorch sends float32 matrix products to MKL, which runs at half speed on AMD's CPUs.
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
    on_x86 = torch.backends.cpu.get_cpu_capability().startswith("AVX")
    if on_x86 and torch.backends.mkldnn.is_available() and hasattr(torch.ops.mkldnn, "_linear_pointwise"):
        for module in model.modules():
            if type(module) is nn.Linear and module.weight.numel() >= _LEAST_WEIGHTS:
                module.__class__ = OneDnnLinear
