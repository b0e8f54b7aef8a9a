"""Training the compact Stanza constituency parser, with no Java. OUT must hold the word vectors already.

python -m pipeline.recipes.parser TREEBANKS OUT
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import torch
from stanza.models import constituency_parser
from stanza.models.common.foundation_cache import FoundationCache
from stanza.models.constituency import parser_training, tree_reader
from stanza.models.constituency.in_order_oracle import InOrderOracle
from stanza.models.constituency.trainer import Trainer

from pipeline.engine.paper.constituents import Tree, read_trees
from pipeline.engine.paper.stanza_models import PARSER, VECTORS
from pipeline.recipes import treebanks
from pipeline.recipes.clinical_trees import clinical_trees
from pipeline.recipes.schedule import batches, begin, set_rate
from pipeline.recipes.treebanks import Parsed

OPTIONS = (
    "--shorthand en_conjoin --device cpu --hidden_size 128 --delta_embedding_dim 32 --tag_embedding_dim 32 "
    "--no_multistage --retag_method xpos --no_checkpoint --optim adamw --learning_weight_decay 0.02 --word_dropout 0.1 "
    "--lstm_input_dropout 0.1 --predict_dropout 0.1 --tag_unknown_frequency 0.03 --rare_word_threshold 0.7 "
    "--rare_word_unknown_frequency 0.4 --oracle_initial_epoch 1 --oracle_frequency 0.5"
)
RATE = 2e-3
BATCH = 24
CLINICAL = 3000
LONGEST = 32
_WRAPPERS = ("TITLE", "HEADING", "CAPTION")


def craft_trees(sentences: Iterable[Parsed]) -> list[Tree]:
    """Trees of moderate length, without the nodes that only say where in an article they stand."""
    trees = []
    for sentence in sentences:
        tops = sentence.tree.children
        while len(tops) == 1 and tops[0].label in _WRAPPERS:
            tops = tops[0].children
        if len(tops) == 1 and tops[0].children and 1 < len(sentence.tokens) <= LONGEST:
            trees.append(Tree("ROOT", tops).numbered())
    return trees


def train(trees: Sequence[Tree], vectors: Path, epochs: int, rng: random.Random) -> Trainer:
    options = constituency_parser.parse_args([*OPTIONS.split(), "--wordvec_pretrain_file", str(vectors)])
    gold = tree_reader.read_trees("\n".join(map(str, trees)))
    trainer, sequences, _, _ = parser_training.build_trainer(options, gold, gold[:1], [], FoundationCache(), None)
    items = parser_training.compose_train_data(gold, sequences)
    answers = {transition: torch.tensor([n]) for n, transition in enumerate(trainer.transitions)}
    oracle = InOrderOracle(trainer.root_labels, None, "", "")
    loss = torch.nn.CrossEntropyLoss(reduction="sum")
    steps = [(e, batch) for e in range(epochs) for batch in batches(list(map(len, sequences)), BATCH, rng)]
    trainer.train()
    for step, (epoch, batch) in enumerate(steps):
        set_rate(trainer.optimizer, RATE, step / len(steps))
        done = parser_training.train_model_one_batch(
            epoch, step, trainer.model, [items[n] for n in batch], answers, lambda x: x, loss, oracle, options
        )
        torch.nn.utils.clip_grad_norm_(trainer.model.parameters(), 200)
        if not done.nans:
            trainer.optimizer.step()
        trainer.optimizer.zero_grad()
        if step % 50 == 0:
            right, wrong = done.transitions_correct.total(), done.transitions_incorrect.total()
            print(f"step {step} of {len(steps)}: {right / (right + wrong):.3f} of transitions right", flush=True)
    return trainer


def bracket_f1(trainer: Trainer, trees: Sequence[Tree]) -> float:
    """Labelled brackets, from gold tags, with punctuation counted as words."""
    found = trainer.model.parse_tagged_words([[(w.word, w.label) for w in tree.leaves()] for tree in trees], 100)
    ours, key = _brackets(read_trees(" ".join(map(str, found)))), _brackets(trees)
    return 2 * (ours & key).total() / (ours.total() + key.total())


def _brackets(trees: Sequence[Tree]) -> Counter[tuple[int, str, int, int]]:
    nodes = ((n, node) for n, tree in enumerate(trees) for node in tree.nodes() if node.children and node is not tree)
    return Counter((n, node.label, node.start, node.end) for n, node in nodes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("treebanks", type=Path, help="the folder that holds craft")
    parser.add_argument("out", type=Path, help="the folder of the models")
    parser.add_argument("--epochs", type=int, default=2)
    args = parser.parse_args()
    rng = begin()
    trees = craft_trees([*treebanks.craft(args.treebanks / "craft"), *clinical_trees(CLINICAL, rng)])
    trainer = train(trees, args.out / VECTORS, args.epochs, rng)
    trainer.model.args["wordvec_pretrain_file"] = VECTORS  # the file should not name the machine that made it
    trainer.save(str(args.out / PARSER), save_optimizer=False)
    test = craft_trees(treebanks.craft(args.treebanks / "craft", ["test"]))
    print(f"bracket F1 on {len(test)} sentences of CRAFT's test articles: {bracket_f1(trainer, test):.4f}")


if __name__ == "__main__":
    main()
