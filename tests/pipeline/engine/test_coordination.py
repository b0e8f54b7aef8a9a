from dataclasses import replace

from annotation.scheme import BUILT_IN
from pipeline.engine.coordination import structure_of
from tests.pipeline.engine.notation import labelled


def grouped(document, scheme=BUILT_IN):
    coordinations = structure_of(document.signs, scheme).coordinations
    return [[document.text[start:end] for start, end in each.conjoins] for each in coordinations]


def test_signs_that_share_a_conjoin_are_one_list_named_by_its_last_conjunction():
    document = labelled("No [rubs],{CLN} [clicks], or{CIN} [loud snaps].")
    assert grouped(document) == [["rubs", "clicks", "loud snaps"]]
    assert structure_of(document.signs, BUILT_IN).coordinations[0].conjunction == "or"


def test_outer_comes_before_inner():
    document = labelled("He has [[red],{CLA} [dry] eyes] and{CMN1} [gout].")
    assert grouped(document) == [["red, dry eyes", "gout"], ["red", "dry"]]
    around = structure_of(document.signs, BUILT_IN).around((12, 15))
    assert [(each.kinds, n) for each, n in around] == [(["CMN1"], 0), (["CLA"], 1)]


def test_a_conjoin_seen_at_two_sizes_is_widened_to_nest():
    document = labelled("He has [fever],{CMN1} [severe nausea] and{CLN} [vomiting].")
    document.signs[1].left = (21, 27)
    assert grouped(document) == [["fever", "severe nausea and vomiting"], ["nausea", "vomiting"]]


def test_crossing_conjoins_are_marked():
    document = labelled("He has [gout] and{CMN1} [acne] on [arms] and{CMN1} [legs].")
    document.signs[0].right, document.signs[1].left = (16, 35), (7, 28)
    assert [each.crossed for each in structure_of(document.signs, BUILT_IN).coordinations] == [True, True]


def test_signs_without_a_known_class_or_sound_spans_are_loose():
    document = labelled("Gout, acne,{GONE} lupus,{CMN1} [mumps] and{CMN1} [flu],{NONE} 2020.")
    document.signs[3].right = (0, 4)
    structure = structure_of(document.signs, BUILT_IN)
    assert (structure.coordinations, structure.loose) == ([], document.signs[:4])


def test_a_team_class_is_grouped_as_the_class_that_it_is_like():
    scheme = BUILT_IN | {"WHEN": replace(BUILT_IN["SMAdv1"], name="WHEN")}
    structure = structure_of(labelled("[Today],{WHEN} he is well.", scheme).signs, scheme)
    assert [(aside.kind, aside.span) for aside in structure.asides] == [("SMAdv1", (0, 5))]
