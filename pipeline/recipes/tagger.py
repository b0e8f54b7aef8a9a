"""Training the compact Stanza tagger. OUT must hold the word vectors already.

python -m pipeline.recipes.tagger TREEBANKS OUT
"""

import argparse
import random
from collections.abc import Sequence
from pathlib import Path

import stanza
import torch
from stanza.models import tagger
from stanza.models.common.pretrain import Pretrain
from stanza.models.pos.data import Dataset
from stanza.models.pos.trainer import Trainer

from pipeline.engine.paper.stanza_models import TAGGER, VECTORS
from pipeline.recipes import treebanks
from pipeline.recipes.clinical_trees import clinical_trees
from pipeline.recipes.schedule import batches, begin, set_rate
from pipeline.recipes.treebanks import Parsed

# Stanza picks its kind of tag vocabulary by the shorthand, and EWT's is the Penn tags.
OPTIONS = (
    "--lang en --shorthand en_ewt --hidden_dim 96 --num_layers 1 --word_emb_dim 32 --word_cutoff 5 "
    "--char_emb_dim 24 --char_hidden_dim 64 --transformed_dim 48 --deep_biaff_hidden_dim 96 --share_hid "
    "--dropout 0.2 --word_dropout 0.08 --augment_nopunct 0 --batch_size 64"
)
RATE = 5e-3
BATCH = 32
CLINICAL = 5000
LONGEST = 50


def train(sentences: Sequence[Parsed], vectors: Pretrain, epochs: int, rng: random.Random) -> Trainer:
    options = tagger.parse_args(OPTIONS.split())
    data = Dataset(_document(sentences), options, vectors)
    trainer = Trainer(args=options, vocab=data.vocab, pretrain=vectors, device="cpu")
    lengths = [len(sentence.tokens) for sentence in sentences]
    steps = [batch for _ in range(epochs) for batch in batches(lengths, BATCH, rng)]
    for step, batch in enumerate(data.to_loader(batch_sampler=steps)):
        for optimizer in trainer.optimizers.values():
            set_rate(optimizer, RATE, step / len(steps))
        loss = trainer.update(batch)
        if step % 200 == 0:
            print(f"step {step} of {len(steps)}: loss {loss:.3f}", flush=True)
    return trainer


def accuracy(trainer: Trainer, vectors: Pretrain, sentences: Sequence[Parsed]) -> float:
    data = Dataset(_document(sentences), trainer.args, vectors, vocab=trainer.vocab, evaluation=True)
    with torch.no_grad():
        found = [word[1] for batch in data.to_loader(batch_size=64) for row in trainer.predict(batch) for word in row]
    key = [token.tag for sentence in sentences for token in sentence.tokens]
    return sum(a == b for a, b in zip(found, key, strict=True)) / len(key)


def _document(sentences: Sequence[Parsed]) -> stanza.Document:
    return stanza.Document(
        [[{"id": n, "text": t.text, "xpos": t.tag} for n, t in enumerate(s.tokens, 1)] for s in sentences]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("treebanks", type=Path, help="the folder that holds craft, genia and ud-ewt")
    parser.add_argument("out", type=Path, help="the folder of the models")
    parser.add_argument("--epochs", type=int, default=2)
    args = parser.parse_args()
    rng = begin()
    vectors = Pretrain(str(args.out / VECTORS))
    sentences = treebanks.tagged(args.treebanks) + clinical_trees(CLINICAL, rng)
    trainer = train([s for s in sentences if len(s.tokens) <= LONGEST], vectors, args.epochs, rng)
    trainer.save(str(args.out / TAGGER))
    for name, test in (
        ("CRAFT", treebanks.craft(args.treebanks / "craft", ["test"])),
        ("EWT", treebanks.ewt(args.treebanks / "ud-ewt", ["test"])),
    ):
        print(f"accuracy on the test part of {name}: {accuracy(trainer, vectors, list(test)):.4f}")


if __name__ == "__main__":
    main()
