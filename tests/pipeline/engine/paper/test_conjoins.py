import pytest

from annotation.scheme import BUILT_IN
from pipeline.engine.paper.conjoins import find_conjoins
from tests.pipeline.engine.notation import labelled

CASES = """
[On arrival],{SMAdv1} [her pulse is 60/min],{CCV} [she is calm], and{CCV} [the skin is dry].
[[He is pale] and{CCV} [he is thin]];{CCV} [there is no rash].
She says^VBZ that [the lump is red] and{CCV} [it is growing].
She says^VBZ that [after meals],{SMAdv1} she is sick.
He comes with a^DT history^NN of [sharp^JJ chest^NN pain^NN] and{CMN1} [a^DT dry^JJ cough^NN] for 3^CD days^NNS.
There is [redness^NN] and{CMN1} [swelling^NN] of the ankle^NN.
It shows [a^DT cyst^NN in the liver^NN],{CMN1} [[dry^JJ],{CLA} [red^JJ] skin^NN], and{CMN1} [pain^NN on walking].
[The scan^NN] and{CMN1} [the smear^NN] are clear^JJ.
He is taking^VBG [insulin^NN] and{CMN1} [aspirin^NN].
She [lives^VBZ alone] and{CMV1} [walks^VBZ with a cane].
She does not^RB [smoke^VB] or{CMV1} [drink^VB alcohol].
He has [lost^VBN weight] and{CMV1} [grown^VBN weak].
The wound is [cleaned^VBN] and{CLV} [dressed^VBN].
There are no [rubs^NNS],{CLN} [clicks^NNS], or{CLN} [snaps^NNS].
Bruises cover^VBP his [forehead^NN] and{CIN} [left^JJ cheek^NN].
Serum^NN [sodium^NN] and{CMN2} [potassium^NN] levels^NNS are low.
The calf is [warm^JJ] and{CMA1} [slightly^RB swollen^JJ].
It spreads^VBZ [to the jaw] and{CMP} [down the arm].
He breathes^VBZ [rapidly^RB] and{CMAdv} [shallowly^RB].
She is [alert^JJ] and{CMM1} [in good spirits].
Vitals: [pulse 70/min^CD],{CMM2} [respirations 14/min^CD].
[Pulse is 70/min] and{CMV5} [respirations 14/min].
He [uses^VBZ a spray at night] and{CMV3} [drops in the morning].
It lasts between [5^CD] and{COMB} [9^CD] days.
Several joints,{SMM1} [including the [wrists^NNS] and{CLN} [knees^NNS]],{SMM2} are hot.
Imaging ([CT^NN] and{CMN1} [MRI^NN]) shows a mass.
He was seen on June 9,{NONE} 2021.
""".strip().splitlines()


@pytest.mark.parametrize("case", CASES)
def test_finds_the_conjoins_from_class_and_tags(case):
    document = labelled(case)
    for sign in document.signs:
        sign.left = sign.right = None
    find_conjoins(document, BUILT_IN)
    assert document.signs == labelled(case).signs


def test_keeps_the_spans_that_are_given():
    document = labelled("He has severe^JJ [pain^NN] and{CMN1} a fever^NN.")
    find_conjoins(document, BUILT_IN)
    assert (document.signs[0].left, document.signs[0].right) == ((14, 18), (23, 30))
