"""A small site with a row in every table. Its first row of each kind belongs to `corpus`."""

from django.contrib.auth.models import User

from annotation import team
from annotation.access import annotator_of
from annotation.curation import relabelling
from annotation.curation.decisions import decide
from annotation.keys import record_key
from annotation.models import Membership, Note, Role
from annotation.work.labelling import flag_sign, save_label
from pipeline.analysing import request_analysis
from pipeline.engine.evaluation.tables import table
from pipeline.engine.model import base_model
from pipeline.gazetteers import add_term
from pipeline.jobs import cancel
from pipeline.models import Job, ModelVersion, Report
from pipeline.retraining import promote, start_retrain
from pipeline.tokens import make_token
from pipeline.uploads import save_upload
from pipeline.versions import put_model
from tests.helpers import add_vignettes, run_jobs
from vignettes.document import Finding, Sentence

MARKUP = "<b id=live>"
WORD = "zorbitis"  # in the corpus's text
REVIEWERS_WORD = "quaxle"  # in what only its reviewers may read
TEXT = f"Examination shows no {WORD} or gallops. His {MARKUP} pulse is 96/min, and his skin is cool."


def fill_site(corpus, owner, reviewer, ann, bob):
    """Returns two more people: an admin of the corpus, and a user with no corpus."""
    admin, loner = User.objects.create_user("adam"), User.objects.create_user("lone")
    Membership.objects.create(corpus=corpus, user=admin, role=Role.ADMIN)
    start_retrain(user=owner)
    cancel(Job.objects.get())
    [vignette] = add_vignettes(corpus, TEXT)
    add_vignettes(corpus, f"Examination shows {WORD} and fever.", split="test")
    annotate(vignette, reviewer, ann, bob)
    team.invite(admin, corpus, Role.ANNOTATOR, MARKUP)
    make_token(owner, MARKUP)
    save_upload(owner, corpus.name, "notes.txt", TEXT.encode(), {})
    add_term("finding", "blue toe")

    version = ModelVersion(user=owner, scores={"rival": "base"}, settings=base_model().paper.tables())
    put_model(version, base_model())
    version.save()
    version.corpora.add(corpus)
    promote(version, owner)
    tables = [table("one", "One", ["Class"], [["CLN"]])]
    Report.objects.create(user=reviewer, corpus_count=1, summary="", tables=tables).corpora.add(corpus)
    request_analysis()
    run_jobs()
    return admin, loner


def annotate(vignette, reviewer, ann, bob):
    first, second = vignette.signs.order_by("start")[:2]
    remark = f"{MARKUP} {REVIEWERS_WORD} {WORD}"
    decide(reviewer, first, "CLN", note=remark)
    relabelling.relabel(reviewer, vignette.corpus, {second.pk: None}, "CCV")
    for user, name in ((ann, "CIN"), (ann, "CLN"), (bob, "CMN1")):
        save_label(user, first, name)
    flag_sign(bob, first, remark)
    flag_sign(ann, second, f"{MARKUP} {WORD}")
    start, end = vignette.sentences.order_by("start").values_list("start", "end")[0]
    at, author = vignette.text.index(WORD), annotator_of(reviewer)
    rows = [Finding((at, at + len(WORD)), polarity="absent")]
    record_key(vignette, Sentence(start, end, "examination", keyed=True), rows, author, decisive=True)
    Note.objects.create(vignette=vignette, start=start, end=end, subject="rewrite", text=remark, annotator=author)
