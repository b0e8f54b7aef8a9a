import io
import json

import pytest
from django.core.management import CommandError, call_command

from annotation.access import annotator_of
from annotation.documents import all_gold
from annotation.keys import record_key
from annotation.models import FindingKey, Label, Standing, Suggestion
from tests.helpers import label, labelled_documents
from vignettes import jsonl
from vignettes.document import Sentence
from vignettes.models import Corpus, Sign, Vignette

pytestmark = pytest.mark.django_db
TEXT = "No rubs or gallops."


@pytest.fixture
def run(tmp_path):
    def import_records(*records, options=(), name="in.jsonl"):
        (path := tmp_path / name).write_text("".join(json.dumps(record) + "\n" for record in records))
        call_command("import", path, "--corpus", "Ward", *options, stdout=(out := io.StringIO()), stderr=io.StringIO())
        return out.getvalue()

    return import_records


def labelled(name="CLN", **more):
    return {"id": "v1", "text": TEXT, "signs": [{"start": 8, "end": 10, "label": name}], **more}


def gold():
    return list(Standing.objects.values_list("gold", flat=True))


def test_what_is_imported_is_exported_unchanged_and_a_second_import_adds_nothing(run):
    documents = labelled_documents(60)
    for document in documents:
        document.split = "train"
        document.findings.sort(key=lambda row: row.finding)
    run(*map(jsonl.to_dict, documents))
    counts = Label.objects.count(), FindingKey.objects.count()
    assert list(all_gold(Vignette.objects.all())) == documents
    assert "0 vignettes added, 60 skipped" in run(*map(jsonl.to_dict, documents))
    assert (Label.objects.count(), FindingKey.objects.count()) == counts


def test_a_bad_file_imports_nothing_and_names_the_line(run):
    with pytest.raises(CommandError, match=r"line 2: “CNL”.* is not a class; did you mean"):
        run({"text": "Well."}, labelled("CNL"))
    assert not Corpus.objects.exists()


def test_the_good_records_can_be_taken_on_request(run):
    assert "1 vignettes added, 0 skipped, 1 refused" in run(
        {"text": "Well."}, labelled("X"), options=["--skip-refused"]
    )


def test_a_dry_run_lists_each_record_and_stores_nothing(run):
    out = run({"text": "Well."}, {"text": "Well."}, options=["--dry-run"])
    assert [line.split("\t")[0] for line in out.splitlines()[:2]] == ["add", "skip"]
    assert not Corpus.objects.exists()


def test_a_known_id_with_other_text_is_refused(run):
    run(labelled())
    with pytest.raises(CommandError, match="already belongs to another text"):
        run({"id": "v1", "text": "Well."})


def test_the_same_words_about_another_patient_are_another_vignette(run):
    run(*({"text": TEXT, "patient": patient} for patient in "ABA"))
    assert [vignette.extra["patient"] for vignette in Vignette.objects.order_by("pk")] == ["A", "B"]


def test_twins_with_other_labels_are_refused_and_not_merged(run):
    with pytest.raises(CommandError, match=r"line 2: .*other labels"):
        run(labelled("CLN"), labelled("CIN", id="v2"))


def test_labels_become_gold_or_an_annotators_or_suggestions(run):
    run(labelled("cin", model="conjoin base"))
    assert (gold(), Suggestion.objects.get().label) == ([], "CIN")
    run(labelled("CMN1"), options=["--annotator", "Noor"])
    assert Label.objects.votes().get().annotator.name == "Noor"
    run(labelled("CLN"))
    assert gold() == ["CLN"]


def test_an_import_never_replaces_a_reviewers_decision(run, reviewer):
    run(labelled("CIN"))
    label(reviewer, Sign.objects.get(), "CLN", decisive=True)
    record_key(Vignette.objects.get(), Sentence(0, 19, "examination", True), [], annotator_of(reviewer), decisive=True)
    run(labelled("CMN1", findings=[{"finding": [3, 7], "negated": False}]))
    [document] = all_gold(Vignette.objects.all())
    assert (document.signs[0].label, document.findings) == ("CLN", [])


def test_several_authors_keep_their_own_labels(tmp_path):
    for name, chosen in (("ann", "CLN"), ("bob", "CIN")):
        (tmp_path / f"{name}.jsonl").write_text(json.dumps({"id": 1, "text": TEXT, "label": [[8, 10, chosen]]}))
    call_command("import", tmp_path, "--corpus", "Ward", stdout=io.StringIO(), stderr=io.StringIO())
    assert dict(Label.objects.votes().values_list("annotator__name", "sign_class")) == {"ann": "CLN", "bob": "CIN"}
    assert Standing.objects.get().status == "conflict"


def test_a_fifth_goes_to_test_and_a_patient_stays_in_one_split(run):
    run(*({"text": f"Case {n}.", "Patient": n // 3} for n in range(300)), options=["--split-by", "patient"])
    splits = {(vignette.extra["Patient"], vignette.split) for vignette in Vignette.objects.all()}
    assert len(splits) == 100
    assert 10 <= sum(split == "test" for _, split in splits) <= 30


def test_a_text_that_is_test_anywhere_is_trained_on_nowhere(run):
    run(labelled(split="train"), {"text": "Well.", "split": "train"})
    run({"id": "held", "text": TEXT, "split": "test"})
    assert [vignette.text for vignette in Vignette.objects.trainable()] == ["Well."]
