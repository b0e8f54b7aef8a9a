"""The seeds, the order of training examples, and the learning rate along the way."""

import gc
import random
from collections.abc import Sequence

import torch

WARM_UP = 0.02


def begin(seed: int = 0) -> random.Random:
    """Seed every generator that Stanza draws from, and turn off two things that slow training on a CPU."""
    random.seed(seed)
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)
    gc.set_threshold(100_000)  # the collector would keep walking millions of tree nodes
    return random.Random(seed)


def batches(lengths: Sequence[int], size: int, rng: random.Random) -> list[list[int]]:
    """One pass over the examples' indexes. A batch holds examples of like length, so that little is padding."""
    order = sorted(range(len(lengths)), key=lambda n: lengths[n] + 3 * rng.random())
    found = [order[at : at + size] for at in range(0, len(order), size)]
    rng.shuffle(found)
    return found


def set_rate(optimizer: torch.optim.Optimizer, peak: float, done: float) -> None:
    """Rise quickly to the peak, then fall in a line to nothing as ``done`` reaches 1."""
    for group in optimizer.param_groups:
        group["lr"] = peak * min(done / WARM_UP, 1 - done)
