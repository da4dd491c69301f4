"""Finding the few inputs of a layer that run far larger than the rest.

All the inputs of an int8 product share one scale, so those few would leave the others only a few
levels, and an unrelated word could tip a verdict. They are divided down, and their weights up.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from straightanswer.learning.encoder.network import Batch, Network
from straightanswer.local.window import Window

# A layer is left alone unless some input peaks at this many times the usual peak.
OUTLIER = 5
# Inputs within this many times the usual peak keep their size.
ORDINARY = 1.5
# How much of the excess moves to the weights, which have to be rounded too.
MOVED_POWER = 0.7


@torch.no_grad()
def input_divisors(network: Network, windows: Sequence[Window]) -> dict[nn.Module, Tensor]:
    """Return a divisor for each input of the linear layers that have outliers on these windows."""
    peaks: dict[nn.Module, Tensor] = {}

    def record(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        peak = inputs[0].abs().amax(dim=(0, 1)).cpu()
        peaks[layer] = peak.maximum(peaks.get(layer, peak))

    layers = (each for each in network.encoder.modules() if isinstance(each, nn.Linear))
    hooks = [layer.register_forward_pre_hook(record) for layer in layers]
    for window in windows:
        network(Batch.of([window], network.output.weight.device))
    for hook in hooks:
        hook.remove()
    excess = {layer: peak / peak.median().clamp(min=1e-3) for layer, peak in peaks.items()}
    return {
        layer: (times / ORDINARY).clamp(min=1) ** MOVED_POWER
        for layer, times in excess.items()
        if times.max() > OUTLIER
    }
