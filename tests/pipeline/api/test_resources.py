import json
from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.models import Label, Membership, Role, Standing
from pipeline.models import Computed, Job
from pipeline.versions import live_version
from tests.filled_site import fill_site
from tests.helpers import add_vignettes, label, run_jobs
from vignettes.models import Vignette

TEXT = "Examination shows no rubs or gallops."
RECORD = {"id": "v1", "split": "train", "text": TEXT, "ward": 7, "signs": [{"start": 26, "end": 28, "label": "CLN"}]}


def test_a_corpus_is_started_filled_and_exported(owner, api):
    client = api(owner)
    path = f"/api/corpora/{client.post('/api/corpora/', {'name': 'Notes'}).json()['id']}"
    assert client.post("/api/corpora/", {"name": " Notes "}).status_code == 400
    assert client.post(f"{path}/vignettes/", {"vignettes": [RECORD], "dry_run": True}).json()["stored"] is False
    assert not Vignette.objects.exists()
    plan = client.post(f"{path}/vignettes/", {"vignettes": [RECORD]}).json()
    assert plan == {"stored": True, "added": [{"place": "vignettes[0]", "reason": "v1"}], "skipped": [], "refused": []}
    assert len(client.post(f"{path}/vignettes/", {"vignettes": [RECORD]}).json()["skipped"]) == 1
    exported = json.loads(client.get(f"{path}/export/jsonl/").getvalue())
    assert (exported["text"], exported["extra"], exported["signs"][0]["label"]) == (TEXT, {"ward": 7}, "CLN")
    assert client.get(f"{path}/export/timbl/").status_code == 202  # Stanza is a worker's job


def test_one_refused_vignette_stores_none_unless_asked(owner, corpus, api):
    body, path = {"vignettes": [RECORD, {"text": " "}]}, f"/api/corpora/{corpus.pk}/vignettes/"
    response = api(owner).post(path, body)
    assert (response.status_code, Vignette.objects.count()) == (400, 0)
    assert response.json()["refused"] == [{"place": "vignettes[1]", "reason": "there is no text"}]
    assert api(owner).post(path, body | {"skip_refused": True}).json()["stored"]
    assert Vignette.objects.count() == 1


@pytest.mark.parametrize(
    "value", [r'"\u0000"', r'"\ud800"', "1e999", "NaN", "[" * 100_000, '"' + "x" * 21 * 2**20 + '"'], ids=len
)
def test_what_cannot_be_stored_is_refused(owner, corpus, api, value):
    body = '{"vignettes": [{"text": "A cough.", "ward": ' + value + "}]}"
    response = api(owner).post(f"/api/corpora/{corpus.pk}/vignettes/", body, content_type="application/json")
    assert response.status_code in (400, 413) and not Vignette.objects.exists()


@pytest.mark.parametrize("value", [10**400, -1, "x", [], [[1]], {"a": []}, None, True], ids=lambda v: str(v)[:9])
def test_a_record_with_any_value_in_any_place_is_stored_or_refused(owner, corpus, api, value):
    sign, row = RECORD["signs"][0], {"finding": [21, 25], "negated": True}
    changes = [{key: value} for key in ("id", "split", "text", "model", "extra", "signs", "sentences", "findings")]
    changes += [{"model": "m", "signs": [sign | {key: value}]} for key in (*sign, "left", "confidence")]
    changes += [{"findings": [row | {key: value}]} for key in (*row, "system", "qualifiers", "heads")]
    changes += [{"sentences": [{"start": 0, "end": 37, key: value}]} for key in ("end", "section", "keyed")]
    records = [RECORD | {"id": n, "ward": n} | change for n, change in enumerate(changes)]
    plan = api(owner).post(f"/api/corpora/{corpus.pk}/vignettes/", {"vignettes": records, "skip_refused": True}).json()
    assert len(plan["added"] + plan["skipped"] + plan["refused"]) == len(records)


def test_a_label_is_saved_once_and_never_over_one_that_was_not_seen(vignette, ann, api):
    client, sign = api(ann), vignette.signs.get(type="or")
    body = {"sign": sign.pk, "sign_class": "CLN", "left": [64, 68], "right": [72, 79], "request": uuid4(), "seen": None}
    saved = client.post("/api/labels/", body).json()
    assert (saved["annotator"], saved["origin"], saved["left"]) == ("ann", "chosen", [64, 68])
    assert client.post("/api/labels/", body).json() == saved
    stale = client.post("/api/labels/", {"sign": sign.pk, "sign_class": "CIN", "seen": None})
    assert (stale.status_code, stale.json()["current"]) == (409, saved["id"])
    for wrong in ({"sign_class": "XYZ"}, {"left": [72, 79]}, {"right": [72, 999]}, {"note": "Why"}):
        assert client.post("/api/labels/", {"sign": sign.pk, "sign_class": "CIN"} | wrong).status_code == 400
    assert (Label.objects.count(), Standing.objects.get().gold_id) == (1, "CLN")
    client.post("/api/labels/", {"sign": sign.pk, "sign_class": None})
    assert [len(client.results("/api/labels/", current=wanted)) for wanted in ("true", "false")] == [0, 2]


def test_members_label_and_reviewers_decide(vignette, ann, reviewer, outsider, api):
    body = {"sign": vignette.signs.get(type="or").pk, "sign_class": "CLN"}
    assert api(outsider).post("/api/labels/", body).status_code == 404
    assert api(ann).post("/api/labels/", body | {"decisive": True}).status_code == 403
    assert api(reviewer).post("/api/labels/", body | {"decisive": True, "note": "One determiner"}).status_code == 201
    assert Standing.objects.get().status == "decided"


def test_an_annotator_gets_no_gold_no_label_of_others_and_no_model_output_on_a_test_text(
    corpus, ann, bob, reviewer, outsider, api
):
    Membership.objects.create(user=ann, corpus=outsider.memberships.get().corpus, role=Role.ADMIN)
    [test], [train] = add_vignettes(corpus, TEXT, split="test"), add_vignettes(corpus, "He has fever and chills.")
    for vignette in (test, train):
        label(bob, vignette.signs.get(), "CIN")
        label(reviewer, vignette.signs.get(), "CMN2", decisive=True)
    own, hers, theirs = label(ann, test.signs.get(), "CLN"), api(ann), api(reviewer)
    run_jobs()

    def extras(client):
        return [set(v["signs"][0]) & {"standing", "suggestion"} for v in client.results("/api/vignettes/")]

    assert extras(hers) == [set(), {"suggestion"}] and extras(theirs) == [{"standing", "suggestion"}] * 2
    assert "extra" not in hers.get(f"/api/vignettes/{test.pk}/").json()
    assert [row["id"] for row in hers.results("/api/labels/")] == [own.pk]
    assert hers.results("/api/labels/", annotator="bob") == hers.results("/api/templates/") == []
    assert len(theirs.results("/api/labels/")) == 5
    assert [client.post("/api/analyze/", {"text": TEXT}).status_code for client in (hers, theirs)] == [403, 200]


def test_templates_are_filtered_and_say_when_a_label_has_outdated_them(vignette, reviewer, api):
    run_jobs()
    rows = api(reviewer).results("/api/templates/", vignette=vignette.pk, polarity="absent")
    assert [(row["finding"], row["version"], row["up_to_date"]) for row in rows] == [
        ("rubs", None, True),
        ("gallops", None, True),
    ]
    label(reviewer, vignette.signs.first(), "CCV")
    assert [row["up_to_date"] for row in api(reviewer).results("/api/templates/", finding="GALL")] == [False]


def test_pages_follow_each_other_and_cost_the_same_queries_at_any_length(corpus, reviewer, api):
    vignettes, client = (
        add_vignettes(corpus, *(f"Examination shows {n} nodules and scars." for n in range(7))),
        api(reviewer),
    )
    for vignette in vignettes:
        label(reviewer, vignette.signs.get(), "CLN")
    run_jobs()
    found, path = [], f"/api/vignettes/?limit=3&corpus={corpus.pk}"
    while path:
        page = client.get(path).json()
        found, path = found + [row["id"] for row in page["results"]], page["next"]
    assert found == [vignette.pk for vignette in vignettes]
    assert client.get("/api/vignettes/?cursor=cD14").status_code == 404  # its position is "x"

    def queries(resource, limit):
        with CaptureQueriesContext(connection) as made:
            assert len(client.results(f"/api/{resource}/", limit=limit)) == limit
        return len(made)

    assert all(queries(name, 1) == queries(name, 6) for name in ("vignettes", "labels", "templates"))


def test_a_retrain_is_started_once_and_cancelled(corpus, owner, api):
    client = api(owner)
    assert client.post("/api/jobs/retrain/", {"corpora": [corpus.pk + 1]}).status_code == 400
    job = client.post("/api/jobs/retrain/", {"corpora": [corpus.pk], "promote": True}).json()
    assert client.post("/api/jobs/retrain/").json()["id"] == job["id"]
    assert Job.objects.get().arguments == {"corpora": [corpus.pk], "search": False, "force": True}
    assert client.post(f"/api/jobs/{job['id']}/cancel/").json()["state"] == "cancelled"


def test_versions_are_promoted_and_rolled_back(corpus, owner, reviewer, ann, bob, api):
    fill_site(corpus, owner, reviewer, ann, bob)
    client, version = api(owner), live_version()
    assert client.post("/api/versions/base/promote/").status_code == 204
    assert [row["live"] for row in api(reviewer).results("/api/versions/")] == [False]
    assert client.post(f"/api/versions/{version.pk}/promote/").json()["live"] is True
    assert client.post("/api/analyze/", {"text": TEXT}).json()["model"].startswith(f"conjoin {version} ")


def test_a_text_or_a_batch_is_analysed_and_nothing_is_stored(vignette, ann, api):
    client = api(ann)
    result = client.post("/api/analyze/", {"text": TEXT}).json()
    assert result["sentences"][0]["simple"] == ["Examination shows no rubs.", "Examination shows no gallops."]
    batch = client.post("/api/analyze/", {"texts": [f"  {vignette.text}", vignette.text, TEXT]}).json()["results"]
    assert batch[0]["text"].startswith("  ") and batch[2]["sentences"] == result["sentences"]
    assert (Vignette.objects.count(), Computed.objects.count()) == (1, 0)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({}, "either"),
        ({"texts": [TEXT] * 201}, "200"),
        ({"texts": [TEXT * 3000] * 2}, "200,000"),
        ({"texts": [TEXT, "word " * 2000]}, "texts[1]"),
    ],
    ids=["none", "many", "long", "sentence"],
)
def test_analysis_past_a_limit_is_refused(ann, api, body, cause):
    response = api(ann).post("/api/analyze/", body)
    assert response.status_code == 400 and cause in response.text
