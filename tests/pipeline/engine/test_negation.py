import re

import pytest

from annotation.scheme import BUILT_IN
from pipeline.engine.negation import scope_of
from tests.pipeline.engine.notation import labelled

# A word's mark gives its polarity: +present, !absent, ~uncertain.
CASES = """
There are no [!rubs],{CLN} [!clicks], or{CLN} [!gallops].
There are no !rubs, !clicks, or !gallops.
There are [no !rubs] or{CMN1} [!gallops].
There is no [!edema] and{CLN} [!cyanosis].
There is [no !edema] and{CMN1} [+cyanosis].
He has [+edema],{CMN1} [no !cyanosis].
He has +edema, no !cyanosis.
He has [no !edema] but{CMN1} [+cyanosis].
He has no !edema but +cyanosis.
He has [+edema] but{CMN1} [no !cyanosis].
[He has no !edema], and{CCV} [+cyanosis is seen].
He has no !edema, and he has +cyanosis.
The skin is not [!red] but{CMA1} [+scaly].
The abdomen is +soft without [!guarding] or{CMN1} [!rebound].
The abdomen is not !distended with +normal sounds.
He denies [!pain] and{CMN1} [!itch].
The exam is negative for !clubbing.
He doesn't appear !jaundiced.
There is neither !edema nor !cyanosis.
No nodes are !enlarged.
The film shows the absence of !fluid.
There is no evidence that the liver is !enlarged.
A scan without contrast shows a +mass.
There are no !abnormalities except a +scar.
There are no !findings other than +pallor.
There are no !signs,{SMM1} [including [!rash] or{CMN1} [!fever]].
The boy,{SCM} [who has no !fever],{SMM2} has a +rash.
There is no !fever,{SMAdv2} [with +sweats at night].
There is a +mass (not !tender) near the +scar.
The +rash spares the !palms.
!Edema: none.
!Edema: no, +pallor: yes.
!Edema: negative.
!Edema absent.
(-) !edema.
[!Edema] and{CMN1} [!cyanosis] are absent.
[!Edema is absent] and{CCV} [+cyanosis is present].
!Edema of the legs is not seen.
The !rash has resolved.
The !sign is negative.
Negative [!varus] and{CMN2} [!valgus] !tests.
The +urine is negative for !blood.
Bowel sounds are +absent.
He has +edema, absent pulses.
He has a +rash that was not present before.
The +mass is not !tender.
He has not only +edema but also +cyanosis.
There is no !change in the +mass.
He walks with or without +pain.
Gram negative +rods are seen.
There is a possible ~mass.
A ~fracture is suspected.
Rule out [~sepsis] and{CMN1} [~meningitis].
We cannot rule out a ~fracture.
A ~fracture cannot be excluded.
A !fracture was ruled out.
~Gait could not be assessed.
Unable to assess ~gait.
The +shadow is suspicious for a ~tumour.
There may be a ~thrill.
There is no suspected !fracture.
""".strip().splitlines()
POLARITIES = {"+": "present", "!": "absent", "~": "uncertain"}
MARKED = re.compile(r"([+!~])(\w+)")


@pytest.mark.parametrize("case", CASES)
def test_polarity(case):
    document = labelled(MARKED.sub(r"\2", case))
    scope = scope_of(document, document.sentences[0], BUILT_IN)
    expected = {word: POLARITIES[mark] for mark, word in MARKED.findall(case)}
    assert {word: scope.polarity(re.search(rf"\b{word}\b", document.text).span()) for word in expected} == expected
