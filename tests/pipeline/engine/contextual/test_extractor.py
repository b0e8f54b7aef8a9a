import pytest

from annotation.scheme import BUILT_IN
from pipeline.engine.contextual import ContextMemory, encode, extract
from tests.pipeline.engine.contextual.reading import analysed, finished, polarities, words
from tests.pipeline.engine.notation import labelled
from vignettes.segment import segment


def extracted(document):
    extract([document], encode([document]), ContextMemory.base(), BUILT_IN)
    return document


def slot(document, name):
    return [(words(document, row.finding), row.words(name, document.text)) for row in document.findings]


def test_a_row_has_every_slot():
    document = analysed("Cardiac examination shows a harsh diastolic murmur at the left sternal border.")
    (row,) = document.findings
    values = [words(document, span) for span in (row.finding, row.technique, row.system, row.location, *row.qualifiers)]
    assert values == ["murmur", "examination", "Cardiac", "left sternal border", "harsh", "diastolic"]
    assert 0.5 < row.confidence <= 1


@pytest.mark.parametrize(
    ("text", "absent", "present"),
    [
        ("Examination shows no rash, pallor, or jaundice.", "rash pallor jaundice", ""),
        ("Examination shows wheezes, no crackles.", "crackles", "wheezes"),
        ("There is no guarding but there is tenderness.", "guarding", "tenderness"),
        ("There is no effusion and only slight swelling.", "effusion", "swelling"),
        ("The abdomen is soft but distended.", "", "soft distended"),
        ("Examination is negative for clubbing and cyanosis.", "clubbing cyanosis", ""),
        ("Extremities: edema: none.", "edema", ""),
        ("The neck is supple without bruits.", "bruits", "supple"),
        ("The spleen is not enlarged.", "enlarged", ""),
        ("The calf isn't swollen.", "swollen", ""),
        ("Nystagmus is absent.", "nystagmus", ""),
        ("Murmurs were not heard.", "murmurs", ""),
        ("Examination shows neither pallor nor icterus.", "pallor icterus", ""),
        ("Examination shows pallor as well as icterus.", "", "pallor icterus"),
        ("Examination shows no abnormalities except for a tremor.", "abnormalities", "tremor"),
        ("The skin is free of lesions.", "lesions", ""),
        ("The abdomen is nontender.", "", "nontender"),
        ("LUNGS: NO RALES OR RHONCHI", "rales rhonchi", ""),
        ("On examination, nil oedema or clubbing.", "oedema clubbing", ""),
        ("Examination shows zero tenderness.", "tenderness", ""),
    ],
)
def test_negation(text, absent, present):
    expected = dict.fromkeys(absent.split(), "absent") | dict.fromkeys(present.split(), "present")
    assert polarities(analysed(text)) == expected


@pytest.mark.parametrize(
    ("text", "finding"),
    [
        ("Examination shows possible splenomegaly.", "splenomegaly"),
        ("There is no tenderness except over the left knee.", "tenderness"),
        ("On examination, ascites is suspected.", "ascites"),
        ("On examination, rebound tenderness could not be assessed.", "rebound tenderness"),
    ],
)
def test_what_is_in_doubt_is_uncertain(text, finding):
    assert polarities(analysed(text)) == {finding: "uncertain"}


@pytest.mark.parametrize("notation", ["[No rash],{CMN1} [joint swelling].", "There is [no rash] and{CMN1} [swelling]."])
def test_a_bare_item_after_a_denied_one_is_never_present(notation):
    assert polarities(extracted(labelled(notation)))["swelling"] != "present"


def test_what_was_not_tested_is_neither_present_nor_absent():
    assert set(polarities(analysed("On examination, gait was not tested.")).values()) <= {"uncertain"}


def test_each_row_of_a_finding_has_its_own_polarity():
    document = analysed("He is oriented to person but not to place.")
    rows = [([words(document, span) for span in row.qualifiers], row.polarity) for row in document.findings]
    assert rows == [(["person"], "present"), (["place"], "absent")]


@pytest.mark.parametrize(("left", "right"), [("positive", "negative"), ("negative", "positive"), ("absent", "present")])
def test_a_sign_can_be_present_on_one_side_and_absent_on_the_other(left, right):
    document = analysed(f"Tinel sign is {left} on the left and {right} on the right.")
    denied = {words(document, row.location): row.negated for row in document.findings}
    assert denied == {"left": left != "positive", "right": right == "negative"}


def test_none_denies_a_finding_in_one_place():
    document = analysed("Tenderness is elicited over the radius but none over the ulna.")
    assert [(words(document, row.location), row.negated) for row in document.findings] == [
        ("radius", False),
        ("ulna", True),
    ]


def test_rows_multiply_and_shared_heads_are_restored():
    document = analysed("There is edema of the upper and lower extremities.")
    assert slot(document, "location") == [("edema", "upper extremities"), ("edema", "lower extremities")]
    assert words(document, document.findings[0].location) == "upper"


def test_a_shared_side_is_restored():
    document = extracted(labelled("There is swelling of the left [wrist] and{CLN} [hand]."))
    assert slot(document, "location") == [("swelling", "left wrist"), ("swelling", "left hand")]


def test_a_list_that_cannot_be_split_makes_one_row():
    text = "There is a rash on the palms and soles."
    assert slot(analysed(text), "location") == [("rash", "palms"), ("rash", "soles")]
    assert slot(analysed(text, labels=["COMB"]), "location") == [("rash", "palms and soles")]


def test_conjoins_decide_what_a_location_applies_to():
    shared = extracted(labelled("There is [erythema] and{CMN1} [swelling] of the knee."))
    apart = extracted(labelled("There is [erythema] and{CMN1} [swelling of the knee]."))
    assert slot(shared, "location") == [("erythema", "knee"), ("swelling", "knee")]
    assert slot(apart, "location") == [("erythema", ""), ("swelling", "knee")]


def test_conjoins_decide_how_far_a_denial_reaches():
    shared = extracted(labelled("Examination shows no [rash] and{CIN} [mild edema]."))
    apart = extracted(labelled("Examination shows [no rash] and{CMN1} [mild edema]."))
    assert polarities(shared) == {"rash": "absent", "edema": "absent"}
    assert polarities(apart)["rash"] == "absent"
    assert polarities(apart)["edema"] != "absent"


@pytest.mark.parametrize("label", [None, *BUILT_IN])
def test_no_label_makes_a_denied_finding_present(label):
    text = "There are no rubs or gallops."
    document = analysed(text, labels=[label]) if label else extracted(segment(text))
    assert set(polarities(document).values()) == {"absent"}


def test_only_examination_sentences_have_findings():
    document = segment("The liver is enlarged.")
    assert analysed(document.text).findings
    document.sentences[0].section = "diagnostic"
    assert finished([document])[0].findings == []
    assert analysed("A CT scan shows that the liver is enlarged.").findings == []
