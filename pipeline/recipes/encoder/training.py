"""Batches, the loss and the training loop."""

import logging
import random
import time
from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np
import torch
from scipy.optimize import minimize_scalar
from torch import Tensor
from torch.nn import functional

from pipeline.engine.contextual.inputs import CLASSES, MASKED, ROLES, TAGS, Speller, padded, piece_batch, spelled
from pipeline.recipes.encoder.examples import Example, FindingExample
from pipeline.recipes.encoder.network import NEVER, Network
from vignettes.document import SECTIONS

BATCH_WORDS = 512
WORD_DROPOUT = 0.05
UNKNOWN = -100  # the target that torch's losses pass over
_TAG_NUMBERS = {tag: number for number, tag in enumerate(TAGS)}

log = logging.getLogger(__name__)
Batch = Sequence[Example]


def batches(examples: Sequence[Example], speller: Speller, chance: random.Random) -> list[Batch]:
    """Sentences of about the same length together, so that little is padding."""

    def size(example: Example) -> tuple[int, float]:
        pieces = sum(len(speller.pieces(word)[0]) for word in example.words)
        return _rounded(len(example.words), 3), pieces + chance.uniform(0, 4)

    made: list[list[Example]] = [[]]
    for example in sorted(examples, key=size):
        if made[-1] and (len(made[-1]) + 1) * (_rounded(len(example.words), 3) + 2) > BATCH_WORDS:
            made.append([])
        made[-1].append(example)
    return [batch for batch in made if batch]


def needs_upper(example: Example) -> bool:
    return bool(example.signs or example.findings) or example.section in ("examination", None)


def train(network: Network, speller: Speller, plan: Sequence[Batch], rate: float, save: Callable[[], None]) -> None:
    """One step for each batch, at a rate that warms up and then falls to nothing."""
    optimiser = torch.optim.AdamW(_groups(network, rate), betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    warm = min(150, len(plan) // 10 + 1)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda n: min((n + 1) / warm, 1 - n / len(plan)))
    network.train()
    recent, started = defaultdict(list), time.process_time()
    for step, batch in enumerate(plan, 1):
        with torch.autocast("cpu", torch.bfloat16):
            parts = losses(network, speller, batch)
        torch.stack(list(parts.values())).sum().backward()
        # The fused optimiser divides by this as it goes, which clips the gradient without another pass over it.
        gradients = [p.grad.view(-1) for p in network.parameters() if p.grad is not None]
        optimiser.grad_scale = torch.stack([g @ g for g in gradients]).sum().sqrt().clamp(min=1)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        for name, loss in parts.items():
            recent[name].append(loss.item())
        if step % 100 == 0:
            means = ", ".join(f"{name} {np.mean(values):.3f}" for name, values in sorted(recent.items()))
            log.info("step %d of %d, %.0f s: %s", step, len(plan), time.process_time() - started, means)
            recent.clear()
        if step % 300 == 0 or step == len(plan):
            save()
    network.eval()


@torch.no_grad()
def calibrate(network: Network, speller: Speller, held_out: Sequence[Batch]) -> None:
    """A trained head is surer than it is right. Soften it by as much as best suits sentences that it has not seen."""

    def loss(temperature: float) -> float:
        network.signs.temperature = temperature
        return sum(float(losses(network, speller, batch).get("signs", 0)) for batch in held_out)

    network.signs.temperature = float(minimize_scalar(loss, bounds=(0.8, 3), options={"xatol": 0.05}).x)
    log.info("temperature %.2f", network.signs.temperature)


def losses(network: Network, speller: Speller, batch: Batch) -> dict[str, Tensor]:
    length = _rounded(max(len(example.words) for example in batch), 3)
    sentences = [
        spelled(_dropped(e.words, speller) if network.training else map(speller.pieces, e.words)) for e in batch
    ]
    inputs = piece_batch(sentences, _rounded(max(s.shape[1] for s in sentences), 4), length + 2)
    states, early = network.lower(*map(torch.from_numpy, inputs.values()))
    sections = torch.tensor([SECTIONS.index(e.section) if e.section else UNKNOWN for e in batch])
    parts = {"early section": _cross_entropy(early, sections) / 120}
    if not any(map(needs_upper, batch)):
        return parts
    lengths = torch.tensor([len(example.words) for example in batch])[:, None]
    vectors, tags, findings, late = network.upper(states, (torch.arange(length + 2) < lengths + 2).float())
    present = (torch.arange(length) < lengths).float()
    tag_targets = [[_TAG_NUMBERS.get(tag, UNKNOWN) for tag in example.tags] for example in batch]
    parts["section"] = _cross_entropy(late, sections) / 80
    parts["tags"] = _cross_entropy(tags, _targets(tag_targets, length)) / 200
    parts["findings"] = _cross_entropy(findings, _targets([_finding_marks(e) for e in batch], length)) / 30
    with torch.autocast("cpu", enabled=False):  # in 16 bits, each of the heads' many shapes would compile a kernel
        if any(example.signs for example in batch):
            parts["signs"] = _sign_loss(network, batch, vectors.float(), present) / 30
        if any(example.findings for example in batch):
            parts["slots"] = _slot_loss(network, batch, vectors.float(), present) / 60
    return parts


def _sign_loss(network: Network, batch: Batch, vectors: Tensor, present: Tensor) -> Tensor:
    """How unlikely it is that each sign's class and ends are among those that its example allows."""
    rows, signs = zip(*((n, sign) for n, example in enumerate(batch) for sign in example.signs), strict=True)
    source = torch.tensor([batch[n].treebank for n in rows])[:, None, None] * network.treebank
    focus = torch.tensor([sign.at for sign in signs])
    _, left, right, fit = network.signs(vectors[rows, :] + source, present[rows, :], focus)
    allowed = torch.tensor([[name in sign.classes for name in CLASSES] for sign in signs])[..., None]
    places = torch.arange(vectors.shape[1])
    ends = torch.tensor([[-1 if end is None else end for end in (sign.left, sign.right)] for sign in signs])[..., None]
    wrong = (ends >= 0) & (ends != places)
    gold = _log_total(left + NEVER * (~allowed | wrong[:, :1]), right + NEVER * wrong[:, 1:], fit)
    return ((_log_total(left, right, fit) - gold) * (gold > NEVER / 2)).sum()


def _log_total(left: Tensor, right: Tensor, fit: Tensor) -> Tensor:
    a, b = left.detach().amax(-1, keepdim=True), right.detach().amax(-1, keepdim=True)
    # The floor keeps numbers out of the subnormal range, where a CPU crawls.
    by_class = ((left - a).clamp(min=-30).exp() @ fit.exp() * (right - b).clamp(min=-30).exp()).sum(-1)
    return (by_class.log() + (a + b)[..., 0]).logsumexp(-1)


def _slot_loss(network: Network, batch: Batch, vectors: Tensor, present: Tensor) -> Tensor:
    rows, found = zip(*((n, f) for n, example in enumerate(batch) for f in example.findings or []), strict=True)
    roles, denial = network.findings(vectors[rows, :], present[rows, :], torch.tensor([f.at for f in found]))
    marks = [_role_marks(finding, len(batch[n].words)) for n, finding in zip(rows, found, strict=True)]
    denied = torch.tensor([float(finding.denied) for finding in found])
    denial_loss = functional.binary_cross_entropy_with_logits(denial.float(), denied, reduction="sum")
    return _cross_entropy(roles, _targets(marks, vectors.shape[1])) + denial_loss


def _finding_marks(example: Example) -> list[int]:
    """Outside an examination the key is silent on words that would be findings in one, so it teaches nothing."""
    if example.findings is None or example.section not in ("examination", "vitals"):
        return []
    marks = [0] * len(example.words)
    for first, last in (finding.at for finding in example.findings):
        marks[first : last + 1] = [1] + [2] * (last - first)
    return marks


def _role_marks(finding: FindingExample, length: int) -> list[int]:
    marks = [0] * length
    for role, (first, last) in finding.values:
        opening = 1 + 2 * ROLES.index(role)
        marks[first : last + 1] = [opening] + [opening + 1] * (last - first)
    return marks


def _dropped(words: Sequence[str], speller: Speller) -> list[tuple[tuple[int, ...], int]]:
    """The words' pieces, with a few long words hidden so that the network must read their context."""
    return [
        ((MASKED,), 1) if len(word) > 4 and random.random() < WORD_DROPOUT else speller.pieces(word) for word in words
    ]


def _targets(rows: Sequence[Sequence[int]], length: int) -> Tensor:
    return torch.from_numpy(padded([np.array(row, np.int64) for row in rows], UNKNOWN, length))


def _cross_entropy(scores: Tensor, targets: Tensor) -> Tensor:
    return functional.cross_entropy(scores.float().flatten(0, -2), targets.flatten(), reduction="sum")


def _groups(network: Network, rate: float) -> list[dict[str, object]]:
    """Lower layers learn more slowly than upper ones, and new parts faster than pretrained ones."""
    layers = [*network.lower.layers, *network.upper.layers]
    shares = {p: 0.92 ** (len(layers) - n) for n, layer in enumerate(layers, 1) for p in layer.parameters()}
    shares |= {p: 0.4 for part in (network.lower.places, network.lower.norm) for p in part.parameters()}
    shares |= {layer.distance: 10 for layer in layers}
    groups = defaultdict(list)
    for parameter in network.parameters():
        if parameter.requires_grad:
            groups[shares.get(parameter, 3)].append(parameter)
    return [{"params": parameters, "lr": rate * share} for share, parameters in groups.items()]


def _rounded(size: int, step: int) -> int:
    """Few distinct shapes let torch reuse the kernels that it compiles for each."""
    return -(-size // step) * step
