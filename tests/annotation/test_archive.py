import io
import json
import zipfile

import pytest

from annotation.access import annotator_of
from annotation.archive import MANIFEST, VIGNETTES
from annotation.archive.reading import plan_archive
from annotation.archive.writing import write_archive
from annotation.documents import all_gold
from annotation.importing import store_documents
from annotation.labels import Entry, record, undo_batch
from annotation.models import Batch, Flag, Label, Origin, SignClass, Standing
from tests.helpers import label, labelled_documents
from vignettes.models import Corpus


def archive_of(corpus):
    write_archive(corpus, out := io.BytesIO())
    return out.getvalue()


def contents(data):
    with zipfile.ZipFile(io.BytesIO(data)) as file:
        return {name: file.read(name) for name in (VIGNETTES, MANIFEST)}


def restored(data):
    plan = plan_archive("ward.zip", data, None)
    assert plan.refused == []
    plan.store(copy := Corpus.objects.create(name="Copy"), lambda done: None)
    return copy


@pytest.fixture
def campaign(corpus, vignette, ann, bob, reviewer):
    store_documents(corpus, labelled_documents(5))
    first, second = vignette.signs.order_by("start")
    SignClass.objects.create(
        name="OURS",
        function="coordinator",
        level="word",
        category="noun",
        meaning="ours",
        definition="Ours.",
        like="CLN",
    )
    label(ann, first, "CCV", origin=Origin.ACCEPTED, left=(0, 19))
    label(ann, second, "CIN")
    label(ann, second, None)
    label(ann, second, "OURS", origin=Origin.BLIND)
    label(bob, second, "CLN")
    batch = Batch.objects.create(annotator=annotator_of(reviewer), description="Settle")
    record(
        [Entry(second.pk, "CLN", Origin.ADJUDICATED, note="😀 shared “no”")],
        batch.annotator,
        decisive=True,
        batch=batch,
    )
    Flag.objects.create(sign=second, annotator=annotator_of(bob), comment="Is this <right>?")
    bob.delete()
    return corpus


def test_labels_authors_comments_and_decisions_survive(campaign):
    data = archive_of(campaign)
    copy = restored(data)
    assert contents(archive_of(copy))[VIGNETTES] == contents(data)[VIGNETTES]
    assert list(all_gold(copy.vignettes.all())) == list(all_gold(campaign.vignettes.all()))
    votes = Label.objects.votes().filter(sign__vignette__corpus=copy, sign__type="or")
    assert dict(votes.values_list("annotator__name", "sign_class")) == {"ann": "OURS", "bob": "CLN"}


def test_a_bulk_change_can_still_be_undone(campaign):
    copy = restored(archive_of(campaign))
    batch = Batch.objects.filter(labels__sign__vignette__corpus=copy).get()
    undo_batch(batch, batch.annotator)
    assert Standing.objects.filter(sign__vignette__corpus=copy, status="conflict").count() == 1


def test_importing_it_twice_adds_nothing(campaign):
    plan = plan_archive("ward.zip", archive_of(campaign), campaign)
    assert (len(plan.added), len(plan.skipped), plan.refused) == (0, 6, [])


@pytest.mark.parametrize(
    ("member", "old", "new", "cause"),
    [
        (MANIFEST, b'"format": 1', b'"format": 99', "newer Conjoin"),
        (VIGNETTES, b'"OURS"', b'"GONE"', "damaged"),
        (VIGNETTES, b'"left_end": 19', b'"left_end": 999', "outside the text"),
    ],
)
def test_a_changed_archive_is_refused(campaign, member, old, new, cause):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as file:
        for name, content in contents(archive_of(campaign)).items():
            file.writestr(name, content.replace(old, new) if name == member else content)
    assert cause in plan_archive("ward.zip", out.getvalue(), None).refused[0].reason


def test_the_manifest_holds_the_teams_classes(campaign):
    assert "OURS" in [row["name"] for row in json.loads(contents(archive_of(campaign))[MANIFEST])["classes"]]
