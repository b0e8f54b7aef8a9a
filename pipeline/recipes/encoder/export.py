"""Writing a trained network as the 8-bit ONNX graphs that the engine runs.

Activations are quantised on fixed scales, found here from sample sentences. ONNX Runtime's dynamic quantisation
scales by the batch instead, so a sentence's analysis would depend on what it was analysed with.
"""

import copy
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from pipeline.engine.contextual.inputs import Speller
from pipeline.recipes.encoder.network import HEAD_WIDTH, WIDTH, WORD_WIDTH, Network
from pipeline.recipes.encoder.training import Batch, losses

# Seven bits: with eight, sums overflow on processors that have AVX2 but not VNNI.
WEIGHT_LEVELS = 63


class _IntegerProduct(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, weight: Tensor, *scales_and_bias: Tensor) -> Tensor:
        return x @ weight.float()  # tracing needs only the shape

    @staticmethod
    def symbolic(graph: Any, x: Any, weight: Any, step: Any, zero: Any, scale: Any, centre: Any, bias: Any) -> Any:
        quantised = graph.op("QuantizeLinear", x, step, zero)
        product = graph.op("com.microsoft::MatMulIntegerToFloat", quantised, weight, step, scale, zero, centre, bias)
        return product.setType(x.type().with_sizes([None, None, weight.type().sizes()[1]]))


class _IntegerLinear(nn.Module):
    def __init__(self, linear: nn.Linear, low: Tensor, high: Tensor) -> None:
        super().__init__()
        # A few channels are far larger than the rest. Most of that spread moves to the weights (SmoothQuant).
        self.smoothing = linear.weight.abs().amax(0) ** 0.25 / torch.maximum(-low, high).clamp(min=0.1) ** 0.75
        weight = linear.weight / self.smoothing
        low, high = (low * self.smoothing).min().clamp(max=0), (high * self.smoothing).max()
        step, scale = (high - low) / 255, weight.abs().amax(1) / WEIGHT_LEVELS
        integers = (weight / scale[:, None]).round().to(torch.int8).T.contiguous()
        zero, centre = (-low / step).round().to(torch.uint8), torch.zeros((), dtype=torch.int8)
        self.constants = (integers, step, zero, scale, centre, linear.bias.detach())

    def forward(self, x: Tensor) -> Tensor:
        return _IntegerProduct.apply(x * self.smoothing, *self.constants)


class _IntegerEmbedding(nn.Module):
    def __init__(self, embedding: nn.Embedding) -> None:
        super().__init__()
        self.scale = embedding.weight.abs().amax(1, keepdim=True) / 127
        self.integers = nn.Parameter((embedding.weight / self.scale).round().to(torch.int8), requires_grad=False)

    def forward(self, ids: Tensor) -> Tensor:
        return nn.functional.embedding(ids, self.integers).float() * nn.functional.embedding(ids, self.scale)


@torch.no_grad()
def export(network: Network, speller: Speller, samples: Sequence[Batch], folder: Path) -> None:
    network = copy.deepcopy(network).eval().requires_grad_(False)
    for name, (low, high) in _input_ranges(network, speller, samples).items():
        network.set_submodule(name, _IntegerLinear(network.get_submodule(name), low, high))
    network.lower.pieces = _IntegerEmbedding(network.lower.pieces)
    ids, present = torch.ones(2, 9, dtype=torch.int64), torch.ones(2, 7)
    focused = {"vectors": torch.ones(2, 7, WORD_WIDTH), "present": present, "focus": torch.tensor([[2, 3], [4, 4]])}
    graphs = {
        "lower": {"ids": ids, "shapes": ids.clone(), "pooling": torch.ones(2, 7, 9)},
        "upper": {"states": torch.ones(2, 7, WIDTH), "present": present},
        "signs": focused,
        "findings": focused,
    }
    for name, inputs in graphs.items():
        axes = {key: {n: f"{key}{n}" for n in range(3 if key == "pooling" else 2)} for key in inputs}
        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(
                getattr(network, name),
                tuple(inputs.values()),
                folder / f"{name}.onnx",
                input_names=list(inputs),
                dynamic_axes=axes,
                opset_version=17,
                dynamo=False,
            )


def _input_ranges(network: Network, speller: Speller, samples: Sequence[Batch]) -> dict[str, tuple[Tensor, Tensor]]:
    """The least and greatest value in each channel that each large matrix is given."""
    names = {
        module: name
        for name, module in network.named_modules()
        if isinstance(module, nn.Linear) and min(module.weight.shape) >= HEAD_WIDTH and not name.endswith("query")
    }
    ranges: dict[str, tuple[Tensor, Tensor]] = {}

    def watch(module: nn.Module, inputs: tuple[Tensor]) -> None:
        seen = torch.cat([inputs[0].flatten(0, -2), *(edge[None] for edge in ranges.get(names[module], ()))])
        ranges[names[module]] = seen.amin(0), seen.amax(0)

    for module in names:
        module.register_forward_pre_hook(watch)
    for batch in samples:
        losses(network, speller, batch)
    return ranges
