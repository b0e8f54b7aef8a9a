"""Turning a trained network into the folder of files that the engine loads."""

import json
import random
from collections.abc import Sequence
from hashlib import sha256
from itertools import pairwise
from pathlib import Path

import numpy as np

from pipeline.engine.contextual.encoding import encode
from pipeline.engine.contextual.inputs import Array, Speller
from pipeline.engine.contextual.runtime import Encoder
from pipeline.engine.contextual.signs import score_signs
from pipeline.recipes.encoder.examples import examples_of
from pipeline.recipes.encoder.export import export
from pipeline.recipes.encoder.network import PRETRAINED, Network
from pipeline.recipes.encoder.training import batches, needs_upper
from vignettes.document import SECTIONS, Document

_SAMPLE = 400  # sentences to quantise by, and texts to find the axes from
_AXES = 128
_ANY_ORDER = 0.1  # how far to allow for texts whose sections run in another order than the corpus's


def pack(network: Network, speller: Speller, documents: Sequence[Document], folder: Path) -> None:
    chance = random.Random(0)
    sample = chance.sample(documents, min(len(documents), _SAMPLE))
    examples = [example for document in sample for example in examples_of(document) if needs_upper(example)]
    export(network, speller, batches(chance.sample(examples, min(len(examples), _SAMPLE)), speller, chance), folder)
    # The name keys stored vectors and memories, so it must change with the weights.
    fingerprint = sha256(b"".join(path.read_bytes() for path in sorted(folder.glob("*.onnx")))).hexdigest()
    about = {"name": f"encoder-{fingerprint[:12]}", "pretrained": PRETRAINED}
    (folder / "about.json").write_text(json.dumps(about) + "\n", encoding="utf-8")
    digests = sorted({document.digest + "\n" for document in documents})
    (folder / "trained-on.txt").write_text("".join(digests), encoding="utf-8")
    centre, axes = _sign_space(sample, Encoder(folder))
    np.savez(folder / "tables.npz", follows=_follows(documents), centre=centre, axes=axes)


def _follows(documents: Sequence[Document]) -> Array:
    """How much likelier each section is after each other one than it is anywhere."""
    counts = np.ones((len(SECTIONS), len(SECTIONS)), np.float32)
    for one, following in (pair for document in documents for pair in pairwise(document.sentences)):
        if one.section and following.section:
            counts[SECTIONS.index(one.section), SECTIONS.index(following.section)] += 1
    lift = counts / counts.sum(1, keepdims=True) / (counts.sum(0) / counts.sum())
    return _ANY_ORDER + (1 - _ANY_ORDER) * lift


def _sign_space(documents: Sequence[Document], encoder: Encoder) -> tuple[Array, Array]:
    """The mean of signs' features, and their principal axes, half whitened."""
    pairs = zip(documents, encode(documents, encoder=encoder), strict=True)
    groups = (group for document, vectors in pairs for group in score_signs(document, vectors, document.signs))
    features = np.array([sign.features() for group in groups for sign in group])
    centre = features.mean(0)
    _, spread, axes = np.linalg.svd(features - centre, full_matrices=False)
    return centre, axes[:_AXES].T / np.sqrt(spread[:_AXES] + 1e-3)
