import pytest

from annotation.scheme import BUILT_IN
from pipeline.engine.rewriting import PAPER, rewrite
from tests.pipeline.engine.notation import labelled


def rewritten(notation):
    document = labelled(notation)
    rewrite(document, BUILT_IN, PAPER)
    return document


@pytest.mark.parametrize(
    ("notation", "expected"),
    [
        ("He has [gout] but{CMN1} [no tophi].", "He has gout. | He has no tophi."),
        ("[The ear is red], and{CCV} [the throat is clear].", "The ear is red. | The throat is clear."),
        ("He has [gout],{CMN1} [acne], and{CMN1} [lupus].", "He has gout. | He has acne. | He has lupus."),
        ("She [limps] and{CMV1} [uses a cane].", "She limps. | She uses a cane."),
        ("It is [hot] and{CMA1} [red].", "It is hot. | It is red."),
        ("It hurts her [jaw] and{CIN} [left arm].", "It hurts her jaw. | It hurts her left arm."),
        ("It shows a cyst,{SMM1} [as well as a stone].", "It shows a cyst. | It shows a stone."),
        ("Tests,{SMM1} [including a smear],{SMM2} were clear.", "Tests were clear. | A smear were clear."),
        ("The mole,{SCM} [which itches],{SMM2} is flat.", "The mole is flat. | Which itches."),
        # The paper's faults: no agreement, no article mended, and "or" split like "and".
        ("[The scan] and{CMN1} [the smear] show nothing.", "The scan show nothing. | The smear show nothing."),
        ("He has a [red],{CLA} [itchy] rash.", "He has a red rash. | He has a itchy rash."),
        ("She takes [aspirin] or{CMN1} [naproxen].", "She takes aspirin. | She takes naproxen."),
        # Table 6 lists CLN at "or" alone of these signs, and CMP nowhere.
        ("There are no [rubs],{CLN} [clicks] or{CLN} [snaps].", "There are no rubs, clicks. | There are no snaps."),
        ("It spreads [to the jaw] and{CMP} [down the arm].", "It spreads to the jaw and down the arm."),
    ],
)
def test_splits_what_table_6_lists(notation, expected):
    assert [simple.text for simple in rewritten(notation).sentences[0].simple] == expected.split(" | ")


def test_a_fronted_adverbial_is_set_aside_for_every_simple_sentence():
    document = rewritten("[On palpation],{SMAdv1} the liver is [firm] and{CMA1} [tender].")
    assert [(simple.text, simple.adverbials) for simple in document.sentences[0].simple] == [
        ("The liver is firm.", [(0, 12)]),
        ("The liver is tender.", [(0, 12)]),
    ]


def test_rules_fire_in_table_7s_order_and_not_from_the_outside_in():
    sentence = rewritten("He is [calm] and{CMA1} [free of [pain] and{CMN1} [fever]].").sentences[0]
    assert [sentence.steps.label, sentence.steps.children[0].label] == ["CMN1", "CMA1"]
    assert [simple.text for simple in sentence.simple] == ["He is calm.", "He is free of pain.", "He is free of fever."]
