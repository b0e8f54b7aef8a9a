from hypothesis import given
from hypothesis import strategies as st

from pipeline.engine.paper.features import ABSENT, FEATURES, rows_of, timbl_lines
from vignettes.document import Concept
from vignettes.segment import segment
from vignettes.tokens import tokenize


def example():
    document = segment("He has no history of a rash, a cough, or 2 falls.")
    tags = ["PRP", "VBZ", "DT", "NN", "IN", "DT", "NN", ",", "DT", "NN", ",", "CC", "CD", "NNS", "."]
    for token, tag in zip(tokenize(document, document.sentences[0]), tags, strict=True):
        token.tag = tag
    document.sentences[0].concepts = [Concept(23, 27, "finding")]
    return document


def test_every_group_of_the_paper_has_features():
    groups = "1 2 3.a 3.b 3.c 3.d 3.e 4.a 4.b 4.c.i 4.c.ii 4.d.i 4.d.ii 4.e 4.f 4.g.i 4.g.ii 4.g.iii 4.g.iv 5 6.a 6.b"
    assert {feature.group for feature in FEATURES} == set(groups.split())
    assert len({feature.name for feature in FEATURES}) == len(FEATURES)


def test_features_describe_the_words_around_each_sign():
    comma, pair = (dict(zip([f.name for f in FEATURES], row, strict=True)) for _, row in rows_of(example()))
    expected = {
        "form": (",", ",_or"),
        "word -1": ("rash", "cough"),
        "word +1": ("a", "0"),
        "tags before and after": ("NN+DT", "NN+CD"),
        "determiners before": ("2", "3"),
        "distance to the next determiner": ("1", "0"),
        "tag after the next sign": ("CD", ABSENT),
        "tag before the previous sign": (ABSENT, "NN"),
        "DT on both sides": ("True", "False"),
        "NN or NNS on both sides": ("True", "True"),
        "'no' before": ("True", "True"),
        "sides with 'history'": ("1", "1"),
        "concepts before and after": (f"finding+{ABSENT}", f"finding+{ABSENT}"),
    }
    assert {name: (comma[name], pair[name]) for name in expected} == expected


def test_timbl_lines_hold_labelled_signs_with_the_class_last():
    document = example()
    document.signs[1].label = "our class"
    (line,) = timbl_lines([document])
    assert line.split()[len(FEATURES) :] == ["our_class"]
    assert not list(timbl_lines([document], "comma"))


@given(st.lists(st.text(max_size=4) | st.sampled_from([" and ", ",", ";", " or ", "\n", ". "]), max_size=15))
def test_every_sign_of_any_text_has_a_full_row_without_blanks(pieces):
    document = segment("".join(pieces))
    for sentence in document.sentences:
        tokenize(document, sentence)
    found = list(rows_of(document))
    assert [sign for sign, _ in found] == document.signs
    assert all(len(" ".join(row).split()) == len(FEATURES) for _, row in found)
