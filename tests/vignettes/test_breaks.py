"""Whatever is done to the sentence breaks, every word and sign stays in exactly one sentence."""

from contextlib import suppress

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.helpers import add_vignettes
from vignettes.breaks import mend_break
from vignettes.marking import BadInputError
from vignettes.tokens import tokens_of

TEXT = "😀 Pale,\r\nand cold; Dr. Li saw it.\n\n- No rubs and/or clicks.\u200b BP 90/60, or less"


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=15)
@given(st.lists(st.tuples(st.sampled_from([word.start for word in tokens_of(TEXT)]), st.booleans()), max_size=8))
def test_mended_sentences_hold_every_word_and_sign_once(corpus, mends):
    [vignette] = add_vignettes(corpus, TEXT)
    for at, wanted in mends:
        with suppress(BadInputError):
            mend_break(vignette, at, wanted=wanted)
            assert vignette.sentences.filter(start=at).exists() == wanted
    sentences = sorted(vignette.sentences.values_list("start", "end"))
    assert [word for span in sentences for word in tokens_of(TEXT, *span)] == tokens_of(TEXT)
    for start, end in vignette.signs.values_list("start", "end"):
        assert sum(a <= start and end <= b for a, b in sentences) == 1
