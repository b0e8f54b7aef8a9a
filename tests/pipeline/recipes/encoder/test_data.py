import lzma
import random

import pytest

from pipeline.engine.paper.constituents import Tree, read_trees
from pipeline.recipes.encoder.coordinations import example_of
from pipeline.recipes.encoder.examples import examples_of
from pipeline.recipes.encoder.labels import PUBLISHED, publish, rejoined
from pipeline.recipes.encoder.variations import Variations
from pipeline.recipes.treebanks import respaced
from vignettes import jsonl
from vignettes.segment import segment

WRITTEN = list(jsonl.read((PUBLISHED.parent / "written-sentences.jsonl").read_text(encoding="utf-8").splitlines()))


def test_published_labels_hold_no_text_and_rejoin_theirs(tmp_path):
    publish(WRITTEN[:3], path := tmp_path / "labels.jsonl.xz")
    assert "Tender" in WRITTEN[0].text
    assert "Tender" not in lzma.decompress(path.read_bytes()).decode()
    texts = [segment(WRITTEN[0].text), segment("No labels were published for this."), WRITTEN[5]]
    assert list(rejoined(texts, path)) == [WRITTEN[0], WRITTEN[5]]


@pytest.mark.parametrize(
    ("brackets", "expected"),
    [
        ("(NP (DT no) (NNS rubs) (CC or) (NNS gallops))", [("CLN", 1, 3)]),
        ("(NP (NML (NN blood) (CC and) (NN urine)) (NNS cultures))", [("CMN2", 0, 2)]),
        (
            "(NP (NP (DT a) (NN rash)) (, ,) (NP (NN gout)) (, ,) (CC and) (NP (NN acne)))",
            [("CMN1", 0, 3), ("CMN1", 3, 6)],
        ),
        ("(PP (IN between) (NP (NP (NN lunch)) (CC and) (NP (NN tea))))", [("COMB", 1, 3)]),
        (
            "(S (PP (IN At) (NP (NN rest))) (, ,) (NP (PRP he))"
            "(VP (VP (VBZ feels) (ADJP (JJ ill))) (CC but) (VP (VBZ eats))))",
            [("SMAdv1", 0, None), ("CMV1", 4, 7)],
        ),
        (
            "(S (NP (NP (PRP$ His) (NN son)) (, ,) (NP (DT a) (NN nurse))) (, ,) (VP (VBD called)))",
            [("SMN", None, 4), ("SMM2", 3, None)],
        ),
    ],
)
def test_a_tree_gives_classes_and_ends(brackets, expected):
    (parsed,) = respaced(Tree("ROOT", read_trees(brackets)))
    assert [(sign.classes[0], sign.left, sign.right) for sign in example_of(parsed).signs] == expected


def test_variations_change_words_and_move_no_label():
    examples = [example for document in WRITTEN for example in examples_of(document)]
    varied = list(map(Variations(examples, random.Random(0)).of, examples))
    assert any(one.words != other.words for one, other in zip(examples, varied, strict=True))
    for one, other in zip(examples, varied, strict=True):
        assert (one.signs, one.findings) == (other.signs, other.findings)
        assert all(one.words[sign.at[1]].lower() == other.words[sign.at[1]].lower() for sign in one.signs)
