"""How many labels the least-certain-first queue saves over random order, by simulation.

    python -m tests.benchmarks.uncertainty --pool POOL.jsonl... --test TEST.jsonl...

A simulated annotator gives the pool's own labels, a sign at a time, and the memory is refilled after each round.
Two things are counted: the labels needed to correct a share of the shipped model's mistakes in the pool, and the
labels needed to bring accuracy on the test texts a share of the way to what the whole pool gives.

Texts that the encoder was trained on are left out of both. Classes and confidences are the memory's, before the
decoder weighs a sentence's signs together, since a full analysis in each round would take many minutes.
"""

from argparse import ArgumentParser
from pathlib import Path

import numpy as np

from annotation.scheme import BUILT_IN
from pipeline.engine.contextual import encode, trained_on
from pipeline.engine.contextual.sign_memory import SignMemory
from pipeline.engine.contextual.signs import score_signs
from vignettes import jsonl

NAMES = list(BUILT_IN)
ROUNDS = 20
SEEDS = 5
LEAST_GAIN = 10  # test signs; below this, which order gets there first is chance


class Signs:
    """The labelled signs of some files, as the encoder sees them."""

    def __init__(self, paths):
        read = jsonl.read(line for path in paths for line in path.read_text(encoding="utf-8").split("\n"))
        self.documents = [document for document in read if not trained_on(document.digest)]
        self.encoded = encode(self.documents)
        self.scored, self.places = [], []
        for document, vectors in zip(self.documents, self.encoded, strict=True):
            signs = [sign for sign in document.signs if sign.label in BUILT_IN]
            self.scored.append([each for group in score_signs(document, vectors, signs) for each in group])
            self.places += [(document.digest, sign.start) for sign in signs]
        self.gold = np.array([NAMES.index(each.sign.label) for signs in self.scored for each in signs])

    def chances(self, memory):
        """As in the app, a text's own labels are not consulted."""
        pairs = zip(self.documents, self.scored, strict=True)
        return np.concatenate([memory.recall(signs, document.digest, NAMES)[0] for document, signs in pairs if signs])

    def right(self, memory):
        """For a memory that holds none of these texts."""
        return memory.recall([each for signs in self.scored for each in signs], "", NAMES)[0].argmax(1) == self.gold


def simulate(pool, test, whole, seed=None):
    """The order in which signs were labelled, and test accuracy after each round. With no seed, least certain first."""
    row_of = {place: n for n, place in enumerate(zip(whole.columns["digests"], whole.columns["starts"], strict=True))}
    waiting = np.random.default_rng(seed or 0).permutation(
        [n for n, place in enumerate(pool.places) if place in row_of]
    )
    size, memory, order, curve = -(-len(waiting) // ROUNDS), SignMemory(), [], []
    while len(waiting):
        if seed is None:
            waiting = waiting[np.argsort(pool.chances(memory).max(1)[waiting], kind="stable")]
        order, waiting = [*order, *waiting[:size]], waiting[size:]
        rows = [row_of[pool.places[n]] for n in order]
        memory = SignMemory({name: column[rows] for name, column in whole.columns.items()})
        curve.append((len(order), test.right(memory).mean()))
    return order, np.array(curve)


def first(counts, values, goal):
    return counts[np.argmax(np.asarray(values) >= goal - 1e-9)]


def report(goal, uncertain, random):
    mean, spread = np.mean(random), f"{min(random):.0f} to {max(random):.0f}"
    print(f"| {goal} | {uncertain:.0f} | {mean:.0f} ({spread}) | {1 - uncertain / mean:.0%} |")


def main(pool, test):
    if set(pool.places) & set(test.places):
        raise SystemExit("The pool and the test files share a text.")
    whole = SignMemory.fit(pool.documents, pool.encoded, BUILT_IN, seed=0)
    wrong, before, after = ~pool.right(SignMemory()), test.right(SignMemory()).mean(), test.right(whole).mean()
    print(f"Pool: {len(wrong)} signs, {wrong.sum()} of them wrong at first. Test: {len(test.gold)} signs.")
    print(f"Test accuracy: {before:.3f} with no labels, {after:.3f} with the whole pool.\n")
    runs = [simulate(pool, test, whole, seed) for seed in (None, *range(SEEDS))]
    print(
        f"| Goal | Labels, least certain first | Random order, mean of {SEEDS} (range) | Saved |\n" + "| --- " * 4 + "|"
    )
    for share in (0.5, 0.8, 0.9):
        needed = [first(range(1, len(o) + 1), wrong[o].cumsum(), share * wrong[o].sum()) for o, _ in runs]
        report(f"Correct {share:.0%} of the pool's mistakes", needed[0], needed[1:])
    if (after - before) * len(test.gold) < LEAST_GAIN:
        print("\nThe whole pool changes test accuracy too little to say which order raises it sooner.")
        return
    for share in (0.5, 0.9):
        needed = [first(*curve.T, before + share * (after - before)) for _, curve in runs]
        report(f"Reach {share:.0%} of the gain on the test texts", needed[0], needed[1:])


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--pool", type=Path, nargs="+", required=True)
    parser.add_argument("--test", type=Path, nargs="+", required=True)
    arguments = parser.parse_args()
    main(Signs(arguments.pool), Signs(arguments.test))
