"""Making an evaluation report from the gold of some corpora. The page and the command both start here."""

from collections.abc import Sequence
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse

from annotation.documents import all_gold
from annotation.models import SignClass, has_gold, has_gold_key
from pipeline import jobs
from pipeline.gazetteers import current_gazetteers
from pipeline.models import Job, Report
from pipeline.store import STORE
from pipeline.versions import live_model
from vignettes.document import Document, digest
from vignettes.marking import BadInputError
from vignettes.models import Corpus, Vignette

MOST_TRAINING = 2_000  # vignettes; past these, a sample is taken by the digest of the text
MOST_TEST = 1_000


class Sample(NamedTuple):
    documents: list[Document]
    available: int

    def describe(self, split: str) -> str:
        cap = f" (a sample of the {self.available:,} with gold)" if self.available > len(self.documents) else ""
        return f"{len(self.documents):,} {split} vignette{'' if len(self.documents) == 1 else 's'}{cap}"


def start_evaluation(corpora: Sequence[Corpus], user: User | None = None) -> Job:
    """Queue an evaluation. If this user has the same one under way, that one is returned."""
    if not corpora:
        raise BadInputError("there is no corpus to evaluate; import one with gold labels first")
    keys = sorted(corpus.pk for corpus in corpora)
    only = "evaluate:" + digest(f"{user and user.pk} {keys}")
    return jobs.start(evaluation_job, "Evaluation", user=user, only=only, corpora=keys)


def evaluations_under_way(user: User) -> QuerySet[Job]:
    return Job.objects.visible_to(user).active().filter(only__startswith="evaluate:")


def evaluation_job(run: jobs.Run, corpora: list[int]) -> jobs.Outcome:
    from pipeline.engine.evaluation.report import evaluate  # scikit-learn, which web servers need not load

    run.progress("Gathering gold labels")
    vignettes = Vignette.objects.filter(corpus__in=corpora)
    training, test = sample_of(vignettes.trainable(), MOST_TRAINING), sample_of(vignettes.held_out(), MOST_TEST)
    scheme, gazetteers = SignClass.objects.scheme(), current_gazetteers()
    tables = evaluate(training.documents, test.documents, scheme, gazetteers, live_model(), STORE, run.progress)
    summary = f"{training.describe('training')} and {test.describe('test')}"
    with transaction.atomic():  # so that a cancelled or repeated job leaves no report
        report = Report.objects.create(
            user=run.job.user, job=run.job, corpus_count=len(corpora), summary=summary, tables=tables
        )
        report.corpora.set(Corpus.objects.filter(pk__in=corpora))
        outcome = jobs.Outcome(f"{report} covers {summary}.", reverse("report", args=[report.pk]))
        run.finish(outcome)
    return outcome


def sample_of(vignettes: QuerySet[Vignette], most: int) -> Sample:
    """One document for each text that has gold. Of a text's copies, the one with most gold is taken."""
    annotated = vignettes.filter(has_gold() | has_gold_key())
    digests = sorted(set(annotated.values_list("digest", flat=True)))
    documents = sorted(all_gold(annotated.filter(digest__in=digests[:most])), key=_amount_of_gold)
    return Sample(list({document.digest: document for document in documents}.values()), len(digests))


def _amount_of_gold(document: Document) -> int:
    return sum(bool(sign.label) for sign in document.signs) + sum(sentence.keyed for sentence in document.sentences)
