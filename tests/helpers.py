"""Setting up state through the app's own functions."""

from copy import deepcopy
from functools import cache

from annotation.access import annotator_of
from annotation.importing import store_documents
from annotation.labels import Entry, record
from annotation.models import Origin
from conjoin.starter import starter_documents
from pipeline import jobs
from pipeline.models import Job
from vignettes.marking import text_document

PASSWORD = "correct horse battery"


def add_vignettes(corpus, *texts, split="train"):
    documents = [text_document(text, split=split) for text in texts]
    store_documents(corpus, documents)
    return [corpus.vignettes.get(digest=document.digest) for document in documents]


@cache
def _labelled_starter():
    return [document for document in starter_documents() if document.sentences[0].keyed]


def labelled_documents(count=None):
    """Fully labelled starter vignettes, new on each call."""
    return deepcopy(_labelled_starter()[:count])


def label(user, sign, name, *, decisive=False, origin=Origin.CHOSEN, **entry):
    origin = Origin.ADJUDICATED if decisive else origin
    return record([Entry(sign.pk, name, origin, **entry)], annotator_of(user), decisive=decisive)[0]


def run_jobs():
    """Do what a worker would, in this process."""
    while job := Job.objects.filter(state=Job.State.QUEUED).order_by("-priority", "pk").first():
        jobs.run_job.call(job.pk)
