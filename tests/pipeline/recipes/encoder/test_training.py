import random
import shutil

import numpy as np
import torch

from pipeline.engine.contextual import encode
from pipeline.engine.contextual.inputs import piece_batch, spelled
from pipeline.engine.contextual.runtime import VECTOR_STEP, Encoder, shipped
from pipeline.recipes.encoder import network as networks
from pipeline.recipes.encoder.curriculum import Curriculum
from pipeline.recipes.encoder.packing import pack
from pipeline.recipes.encoder.training import calibrate, losses, train
from tests.pipeline.recipes.encoder.test_data import WRITTEN
from vignettes.tokens import tokenize


def test_a_small_network_learns_and_its_packed_graphs_agree_with_it(tmp_path, monkeypatch):
    monkeypatch.setattr(networks, "LOWER", 1)
    monkeypatch.setattr(networks, "UPPER", 1)
    torch.manual_seed(0)
    documents, speller, network = [each.unlabelled() for each in WRITTEN[:4]], shipped().speller, networks.Network()
    plan = Curriculum(WRITTEN[:4], [], speller, random.Random(0)).plan(passes=6, treebank_share=0)
    with torch.no_grad():
        before = losses(network.eval(), speller, plan[0])
    train(network, speller, plan, 3e-4, save=lambda: None)
    with torch.no_grad():
        after = losses(network, speller, plan[0])
    assert all(after[name] < before[name] for name in ("signs", "slots", "findings", "section"))

    calibrate(network, speller, plan[:1])
    shutil.copy(shipped().folder / "vocabulary.txt", tmp_path)
    pack(network, speller, documents, tmp_path)
    encoder, document = Encoder(tmp_path), documents[0]
    stored = encode([document], encoder=encoder)[0].words(document, 0)["vector"] * VECTOR_STEP
    pieces = piece_batch([spelled(speller.pieces(token.text) for token in tokenize(document, document.sentences[0]))])
    with torch.no_grad():
        states, _ = network.lower(*map(torch.from_numpy, pieces.values()))
        exact = network.upper(states, torch.ones(states.shape[:2]))[0][0].numpy()
    assert np.linalg.norm(stored - exact) < 0.1 * np.linalg.norm(exact)
    assert encoder.digests == {each.digest for each in documents}
    assert encoder.name != shipped().name
