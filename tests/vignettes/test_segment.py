import textwrap
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import labelled_documents
from vignettes.segment import MAX_SENTENCE, MAX_TEXT, TooLongError, segment, trimmed
from vignettes.tokens import tokens_of


def sentences(text):
    return [text[s.start : s.end] for s in segment(text).sentences]


def signs(text):
    return [(text[s.start : s.end], s.type) for s in segment(text).signs]


def test_finds_the_eight_types_of_sign():
    text = "A and b but c or d, e, and f, but g, or h; i; and j and/or k."
    assert [kind for _, kind in signs(text)] == [
        *("and", "but", "or", "comma", "comma-and", "comma-but", "comma-or", "semicolon", "comma-and", "or")
    ]


@pytest.mark.parametrize("text", ["Count 12,500.", "A salt-and-pepper look.", "Taken to the OR today.", "Band orbit."])
def test_lookalikes_are_not_signs(text):
    assert signs(text) == []


def test_or_in_capitals_is_a_sign_among_capitals():
    assert signs("Lungs: NO RALES OR RHONCHI.") == [("OR", "or")]
    assert signs("In the ward, OR was raised.") == [(",", "comma")]


def test_a_sign_may_span_a_wrapped_line():
    assert signs("He has a cough, a fever,\r\nand a rash.") == [(",", "comma"), (",\r\nand", "comma-and")]


@pytest.mark.parametrize(
    "parts",
    [
        ["Respirations are 16/min.", "He appears ill.", "She takes vitamin D.", "3 days pass.", "pH is 7.3."],
        ["Dr. Rao grew E. coli (see Fig. 2).", "It is approx. 3 cm, e.g. A grape."],
        ["He is 5'10\" tall.", "His wife is 5'2\" tall."],
        ["She says “I fell. It hurts.”", "She is pale."],
        ["He said “ouch.", "He is pale."],
    ],
)
@pytest.mark.parametrize("gap", [" ", "\u200b", "\u2009 ", "\n", "\r\n\r\n"])
def test_sentence_breaks(parts, gap):
    assert sentences(gap.join(parts)) == parts


@pytest.mark.parametrize(
    "rows",
    [
        ["Serum shows:", "Sodium 131 mEq/L", "pH 7.2", "pCO2 31 mm Hg", "Which is the cause?"],
        ["PHYSICAL EXAM", "- no rash", "- mild pallor", "• Neck: supple"],
        ["NECK: No masses", "LUNGS: Clear"],
        ["1. Cough", "2. Fever"],
        ["Allergies:", "none known", "Drugs:", "aspirin"],
    ],
)
def test_each_row_is_a_sentence(rows):
    assert sentences("\n".join(rows)) == rows


def test_a_denial_is_not_cut_from_its_list_by_a_line_end():
    assert len(sentences("There is no\nrash or\nJaundice")) == 1


@pytest.mark.parametrize("width", [40, 72])
def test_hard_wrapping_moves_hardly_any_sentence_break(width):
    prose = [d.text for d in labelled_documents() if "\n" not in d.text]
    wrapped = [textwrap.fill(text, width, break_on_hyphens=False, break_long_words=False) for text in prose]
    same = sum([" ".join(s.split()) for s in sentences(b)] == sentences(a) for a, b in zip(prose, wrapped, strict=True))
    assert same / len(prose) > 0.97


@pytest.mark.parametrize("text", ["a. " * MAX_TEXT, "word " * MAX_SENTENCE], ids=["text", "sentence"])
def test_too_much_is_refused(text):
    with pytest.raises(TooLongError, match="the limit is"):
        segment(text)


PIECES = [*'.,;:"“”()\n\r\t \u200b-/😀', " and ", " or ", "OR", "No", "rash", "12", "n't", "'s", "• "]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_sentences_hold_all_of_the_text_and_tokens_all_of_each_sentence(text):
    document = segment(text)
    edges = [0, *(at for s in document.sentences for at in (s.start, s.end)), len(text)]
    assert all(a <= b for a, b in pairwise(edges))
    assert not any(trimmed(text, a, b) for a, b in zip(edges[::2], edges[1::2], strict=True))
    assert sum(len(document.signs_in(s)) for s in document.sentences) == len(document.signs)
    assert "".join(t.text for t in tokens_of(text)) == "".join(text.replace("\u200b", " ").split())


def test_measures_and_compounds_are_single_tokens():
    words = [token.text for token in tokens_of("He doesn't have 2+ intra- or 3-cm, 38.2°C, 96/min; Bell's.")]
    assert " ".join(words) == "He does n't have 2+ intra- or 3-cm , 38.2°C , 96/min ; Bell 's ."
