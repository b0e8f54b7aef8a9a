"""Made-up clinical sentences with their trees, drawn from a small grammar.

The treebanks have few present-tense verbs, people, vital signs or questions, and vignettes are full of them.
"""

import random
import re
from collections import defaultdict
from pathlib import Path

from pipeline.engine.paper.constituents import read_trees
from pipeline.recipes.treebanks import Parsed, respaced

GRAMMAR = Path(__file__).parent / "data" / "clinical.grammar"
_NAME = re.compile(r"\{(\w+)\}")


def clinical_trees(count: int, rng: random.Random) -> list[Parsed]:
    rules = defaultdict(list)
    for line in GRAMMAR.read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            name, brackets = line.split(" = ")
            rules[name].append(brackets)

    def expand(brackets: str) -> str:
        return _NAME.sub(lambda name: expand(rng.choice(rules[name[1]])), brackets)

    sentences: list[Parsed] = []
    for tree in read_trees(expand("(ROOT {S})" * count)):
        leaves = tree.leaves()
        for leaf in leaves:
            leaf.word = rng.choice(leaf.word.split("|"))
        leaves[0].word = leaves[0].word[0].upper() + leaves[0].word[1:]
        sentences.extend(respaced(tree))
    return sentences
