import pytest

from pipeline.engine.paper import syntax, trees
from pipeline.engine.paper.constituents import read_trees
from vignettes.segment import segment
from vignettes.tokens import tokenize

HE_HAS = "(S (NP (PRP He)) (VP (VBZ has) {}))"
HE_IS = "(S (NP (PRP He)) (VP (VBZ is) {}))"
COUGHS = "(NP (PRP he)) (VP (VBZ coughs))"


@pytest.mark.parametrize(
    ("brackets", "classes"),
    [
        (f"(S (S {COUGHS}) (, ,) (CC and) (S {COUGHS}))", "CCV"),
        (f"(S (S {COUGHS}) (: ;) (S {COUGHS}))", "CCV"),
        (f"(S (PP (IN At) (NP (NN night))) (, ,) {COUGHS})", "SMAdv1"),
        (f"(S (CC But) {COUGHS})", "NONE"),
        ("(S (NP (PRP He)) (VP (VP (VBZ smokes)) (CC but) (ADVP (RB never)) (VP (VBZ drinks))))", "CMV1"),
        (HE_HAS.format("(NP (NP (NN gout)) (, ,) (NP (NN acne)) (CC and) (NP (DT a) (NN cold)))"), "CMN1 CMN1"),
        (HE_HAS.format("(NP (DT no) (NNS rubs) (CC or) (NNS gallops))"), "CLN"),
        (HE_HAS.format("(NP (DT no) (NML (NML (NN back) (NN pain)) (CC or) (NML (NN fever))))"), "CIN"),
        (HE_HAS.format("(NP (NML (NN blood) (CC and) (NN urine)) (NNS tests))"), "CMN2"),
        (HE_HAS.format("(NP (DT a) (JJ red) (, ,) (JJ dry) (NN rash))"), "CLA"),
        (HE_HAS.format("(NP (NP (NN gout)) (, ,) (SBAR (WHNP (WDT which)) (S (VP (VBZ hurts)))))"), "SCM"),
        (HE_HAS.format("(NP (NP (NNS aches)) (, ,) (PP (VBG including) (NP (NN gout))))"), "SMM1"),
        (HE_IS.format("(ADJP (JJ pale) (CC and) (JJ cold))"), "CMA1"),
        (HE_IS.format("(UCP (ADJP (JJ pale)) (CC and) (PP (IN in) (NP (NN pain))))"), "CMM1"),
        (HE_IS.format("(PP (IN between) (NP (NP (NN home)) (CC and) (NP (NN work))))"), "COMB"),
        (HE_IS.format("(PP (PP (IN in) (NP (NN bed))) (CC or) (PP (IN at) (NP (NN work))))"), "CMP"),
        ("(S (NP (NP (NNP Jo)) (, ,) (NP (DT a) (NN cook)) (, ,)) (VP (VBZ coughs)))", "SMN SMM2"),
    ],
)
def test_classes_follow_from_the_tree(brackets, classes):
    (tree,) = read_trees(f"(ROOT {brackets})")
    document = segment(" ".join(leaf.word for leaf in tree.leaves()))
    tokenize(document, document.sentences[0])
    document.sentences[0].tree = str(tree)
    trees.classify(document)
    assert [sign.label for sign in document.signs] == classes.split()


def test_the_shipped_parser_classifies_most_signs_of_unseen_vignettes(tagged_starter):
    documents = [document.unlabelled() for document in tagged_starter[:15]]
    syntax.parse(documents)
    right = []
    for ours, key in zip(documents, tagged_starter, strict=False):
        trees.classify(ours)
        right += [a.label == b.label for a, b in zip(ours.signs, key.signs, strict=True)]
    assert sum(right) / len(right) > 0.55
