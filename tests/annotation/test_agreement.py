import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse
from sklearn.metrics import cohen_kappa_score

from annotation.access import annotator_of
from annotation.agreement.report import agreement_report
from annotation.class_changes import add_class, merge, unmerge
from annotation.models import Origin, Suggestion
from tests.annotation.campaign import cases, label_all, signs_of, span_of
from tests.helpers import label

ANN = "CLN CLN CIN CIN CMN1 CLN CCV CLN"
BOB = "CLN CIN CIN CIN CLN CLN CCV CLN"


@pytest.fixture
def signs(corpus, ann, bob):
    signs = signs_of(corpus, *cases(8))
    label_all(ann, signs, ANN)
    label_all(bob, signs, BOB)
    return signs


def run(*arguments):
    out = StringIO()
    call_command(*arguments, stdout=out, stderr=StringIO())
    return out.getvalue()


def named(rows):
    return {row["name"]: row for row in rows}


def test_labels_imported_under_names_count(db, tmp_path):
    for name, labels in (("first", ANN), ("second", BOB)):
        lines = [
            json.dumps({"text": text, "signs": [{"start": 26, "end": 28, "label": given}]})
            for text, given in zip(cases(8), labels.split(), strict=True)
        ]
        (path := tmp_path / f"{name}.jsonl").write_text("\n".join(lines))
        run("import", str(path), "--corpus", "Files", "--annotator", name)
    report = json.loads(run("agreement", "--corpus", "Files", "--json"))
    assert report["items"] == 8
    assert report["kappa"] == pytest.approx(cohen_kappa_score(ANN.split(), BOB.split()))
    assert report["alpha"] == pytest.approx(1 - 15 * 4 / (16**2 - 8**2 - 5**2 - 1 - 2**2))
    assert report["alpha_interval"][0] < report["alpha"] < report["alpha_interval"][1]
    assert "first and second" in run("agreement", "--corpus", "Files")


def test_an_unknown_corpus_is_one_plain_message(corpus):
    with pytest.raises(CommandError, match="no corpus “Wrad”; this site has Ward"):
        run("agreement", "--corpus", "Wrad")


def test_two_annotators_who_share_no_item_have_undefined_agreement(corpus, ann, bob, reviewer, as_user):
    first, second = signs_of(corpus, *cases(2))
    label(ann, first, "CLN")
    label(bob, second, "CLN")
    label(reviewer, first, "CLN", decisive=True)
    report = json.loads(run("agreement", "--corpus", "Ward", "--json"))
    assert (report["items"], report["kappa"], report["alpha"]) == (0, None, None)
    assert "undefined" in run("agreement", "--corpus", "Ward")
    page = as_user(reviewer).get(reverse("agreement", args=[corpus.pk])).text
    assert 'id="alpha"><span class="muted">undefined' in page
    assert "1.000" not in page


@pytest.mark.parametrize("tab", ["overview", "classes", "conjoins", "confusions"])
def test_every_tab_opens_on_an_empty_corpus(corpus, reviewer, as_user, tab):
    assert "undefined" in as_user(reviewer).get(reverse("agreement", args=[corpus.pk]), {"show": tab}).text


def test_each_breakdown_counts_its_own_part(corpus, signs):
    report = agreement_report(corpus)
    assert named(report["parts"])["Category alone"]["alpha"] == 1
    assert named(report["parts"])["Level alone"]["observed"] == 6 / 8
    assert named(report["parts"])["Function alone"]["alpha"] is None
    assert [(row["name"], row["items"]) for row in report["types"]] == [("or", 8)]
    binary = [[name == "CIN" for name in labels.split()] for labels in (ANN, BOB)]
    cin = named(report["classes"])["CIN"]
    assert (cin["items"], cin["observed"], cin["kappa"]) == pytest.approx((3, 4 / 5, cohen_kappa_score(*binary)))


def test_three_annotators_get_a_kappa_for_each_pair(corpus, signs, owner, as_user):
    label_all(owner, signs[:4], "CLN CLN CIN CIN")
    report = agreement_report(corpus)
    pairs = {row["name"]: (row["items"], row["kappa"]) for row in report["pairs"]}
    both = cohen_kappa_score(ANN.split(), BOB.split())
    assert pairs == {"ann and bob": (8, pytest.approx(both)), "ann and owner": (4, 1), "bob and owner": (4, 0.5)}
    assert report["kappa"] == pytest.approx((8 * both + 4 + 2) / 16)


def test_conjoins_count_only_where_two_people_marked_them(corpus, ann, bob):
    signs = signs_of(corpus, *cases(3))
    for sign, left in zip(signs, ["rubs", "no rubs", None], strict=True):
        label(ann, sign, "CLN", left=span_of(sign, "rubs"), right=span_of(sign, "gallops"))
        label(bob, sign, "CLN", left=left and span_of(sign, left), right=span_of(sign, "gallops"))
    found = {row["name"]: (row["items"], row["observed"]) for row in agreement_report(corpus)["conjoins"]}
    assert found == {"Left": (2, 0.5), "Right": (3, 1), "Both": (2, 0.5)}


def test_figures_follow_new_labels_withdrawals_and_changes_of_scheme(corpus, signs, ann, bob):
    def observed():
        return agreement_report(corpus)["observed"]

    assert observed() == 6 / 8
    merge("CIN", "CLN")
    assert observed() == 7 / 8
    unmerge("CIN")
    label(bob, signs[4], None)
    assert observed() == pytest.approx(6 / 7)
    add_class("OURS", "CLN", "ours", "Ours.")
    label(ann, signs[0], "OURS")
    assert observed() == pytest.approx(5 / 7)


def test_every_confusion_cell_opens_just_its_signs(corpus, signs, ann, bob, owner, as_user):
    label_all(owner, signs[:2], "CIN CLN")
    client = as_user(owner)
    for between in ("", f"{annotator_of(ann).pk},{annotator_of(bob).pk}"):
        page = client.get(reverse("agreement", args=[corpus.pk]), {"show": "confusions", "between": between})
        cells = {(row, column): n for row, cells, _ in page.context["matrix"] for column, n in cells if n}
        assert cells["CIN", "CLN"] == (1 if between else 2)
        for pair, count in cells.items():
            link = f"{reverse('search')}?corpus={corpus.pk}&confused={','.join(pair)}&between={between}"
            assert link.replace("&", "&amp;") in page.text
            assert len(client.get(link).context["hits"]) == count


def test_sway_sets_blind_work_beside_suggested_work(corpus, ann, bob, reviewer):
    blind, helped = signs_of(corpus, *cases(4), split="test"), signs_of(corpus, *cases(4, first=4))
    label_all(ann, blind, "CLN CLN CIN CIN", origin=Origin.BLIND)
    label_all(bob, blind, "CLN CIN CIN CIN", origin=Origin.BLIND)
    for person in (ann, bob):
        label_all(person, helped, "CLN CLN CIN CLN", origin=Origin.ACCEPTED)
    label(reviewer, helped[3], "CIN", decisive=True)
    for sign, name in zip(blind + helped, ["CLN", "CLN", "CIN", "CLN"] * 2, strict=True):
        Suggestion.objects.create(sign=sign, label=name, confidence=0.9)
    found = [(row["blind"], row["suggested"], row["difference"]) for row in agreement_report(corpus)["sway"]]
    assert found == [pytest.approx(row) for row in [(8 / 15, 1, 7 / 15), (5 / 8, 1, 3 / 8), (0, 1, 1)]]


def test_agreement_is_for_the_corpus_s_reviewers(corpus, ann, outsider, reviewer, as_user):
    url = reverse("agreement", args=[corpus.pk])
    assert [as_user(user).get(url).status_code for user in (ann, outsider)] == [403, 404]
    assert as_user(reviewer).get(url, {"between": "x"}).status_code == 400
    assert as_user(reviewer).get(url, {"between": "98,99"}).status_code == 200
