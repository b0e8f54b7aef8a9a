"""The default classifier's conjoins and tags against the trees of CRAFT's test articles, which people annotated.

    python -m tests.benchmarks.craft_conjoins CRAFT_FOLDER

A coordinator counts if its tree gives it two conjoins (see the recipe's ``coordinations``). CRAFT brackets by syntax
and the scheme by meaning, so some disagreement is not error.
"""

import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from annotation.scheme import BUILT_IN
from pipeline.engine.contextual import ContextMemory, classify, encode
from pipeline.engine.contextual.inputs import span_of
from pipeline.recipes.encoder.coordinations import example_of
from pipeline.recipes.treebanks import craft
from vignettes.document import Sentence
from vignettes.segment import segment


def coordinators(parsed):
    for sign in example_of(parsed).signs:
        if BUILT_IN[sign.classes[0]].function == "coordinator":
            words = (sign.at, (sign.left, sign.at[0] - 1), (sign.at[1] + 1, sign.right))
            yield [span_of(parsed.tokens, each) for each in words]


def main(folder):
    sentences = [parsed for parsed in craft(folder, ["test"]) if any(coordinators(parsed))]
    documents = [segment(parsed.text) for parsed in sentences]
    for document in documents:
        document.sentences = [Sentence(0, len(document.text))]
    classify(documents, encode(documents), ContextMemory.base(), BUILT_IN)
    trials = defaultdict(list)
    for parsed, document in zip(sentences, documents, strict=True):
        found = {(sign.start, sign.end): (sign.left, sign.right) for sign in document.signs}
        trials["both conjoins exact"] += [found.get(at) == (left, right) for at, left, right in coordinators(parsed)]
        trials["tags"] += [a.tag == b.tag for a, b in zip(parsed.tokens, document.sentences[0].tokens, strict=False)]
    for name, results in trials.items():
        print(f"{name:20} {fmean(results):.3f} of {len(results)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
