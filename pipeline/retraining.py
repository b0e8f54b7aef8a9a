"""Retraining, promotion and rolling back. Pages, Django's admin, the API and the command all start here."""

from collections.abc import Sequence
from dataclasses import asdict

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max
from django.urls import reverse

from annotation.documents import all_gold
from annotation.models import FindingKey, Label, SignClass, Standing
from pipeline import jobs
from pipeline.analysing import request_analysis
from pipeline.gazetteers import current_gazetteers
from pipeline.models import Job, ModelVersion, Promotion
from pipeline.store import STORE
from pipeline.trials import run_trial
from pipeline.versions import live_version, model_of, put_model
from vignettes.document import Document, digest
from vignettes.jsonl import to_line
from vignettes.marking import BadInputError
from vignettes.models import Corpus, Vignette

MOST_VIGNETTES = 5_000  # past this, the most recently labelled are taken
ONLY = "retrain"


def start_retrain(
    corpora: Sequence[Corpus] = (), *, search: bool = False, promote: bool = False, user: User | None = None
) -> Job:
    """Queue a retrain on these corpora, or on all. While one is under way, that one is returned."""
    keys = [corpus.pk for corpus in corpora or Corpus.objects.all()]
    return jobs.start(retrain_job, "Retrain", user=user, only=ONLY, corpora=keys, search=search, force=promote)


def retrain_job(run: jobs.Run, corpora: list[int], search: bool, force: bool) -> jobs.Outcome:
    from pipeline.engine.training import train  # scikit-learn, which web servers need not load

    run.progress("Gathering gold labels")
    chosen, version = list(Corpus.objects.filter(pk__in=corpora)), ModelVersion(user=run.job.user, search=search)
    newest = {"newest_label": _newest(Label), "newest_key": _newest(FindingKey)}
    documents = _training_documents(chosen)
    version.labels = newest | _summary(documents)
    scheme, gazetteers = SignClass.objects.scheme(), current_gazetteers()
    model = train(documents, scheme, gazetteers, search=search, seed=version.seed, store=STORE, progress=run.progress)
    rival = live_version()
    trial = run_trial(model, model_of(rival), chosen, run.progress)
    version.settings, version.scores = model.paper.tables(), asdict(trial)
    put_model(version, model)
    with transaction.atomic():  # the version, its promotion and the job's end are one step
        _check_still_held(documents)
        version.save()
        version.corpora.set(chosen)
        goes_live = force or (trial.passed and live_version() == rival)
        if goes_live:
            promote(version, run.job.user)
        fate = "is now live" if goes_live else "is not live; an admin can promote it"
        outcome = jobs.Outcome(f"{version} {fate}. {trial.verdict}", reverse("version", args=[version.pk]))
        run.finish(outcome)
    return outcome


def _newest(model: type[Label | FindingKey]) -> int | None:
    return model.objects.aggregate(newest=Max("pk"))["newest"]


def _training_documents(corpora: Sequence[Corpus]) -> list[Document]:
    """One document for each text of the training split that has gold."""
    trainable = Vignette.objects.trainable().filter(corpus__in=corpora)
    gold = Standing.objects.filter(sign__vignette__in=trainable).exclude(gold=None).values_list("sign__vignette")
    keys = FindingKey.objects.filter(vignette__in=trainable, decisive=True).values_list("vignette")
    recency = dict(keys.annotate(at=Max("created")))
    for pk, at in gold.annotate(at=Max("sign__labels__created")):
        recency[pk] = max(at, recency.get(pk, at))
    if not recency:
        raise BadInputError("There are no gold labels in the training split to learn from. Label or import some first.")
    recent = sorted(recency, key=lambda pk: (recency[pk], pk))[-MOST_VIGNETTES:]
    documents = sorted(all_gold(Vignette.objects.filter(pk__in=recent)), key=_labelled_signs)
    return list({document.digest: document for document in documents}.values())


def _labelled_signs(document: Document) -> int:
    return sum(sign.label is not None for sign in document.signs)


def _summary(documents: Sequence[Document]) -> dict[str, int | str]:
    return {
        "vignettes": len(documents),
        "signs": sum(map(_labelled_signs, documents)),
        "findings": sum(len(document.findings) for document in documents),
        "digest": digest("".join(sorted(map(to_line, documents)))),
    }


def _check_still_held(documents: Sequence[Document]) -> None:
    digests = {document.digest for document in documents}
    if Vignette.objects.hold(digests) < digests:
        raise BadInputError("A vignette was purged during the retrain, so its result was dropped. Retrain again.")


@transaction.atomic
def promote(version: ModelVersion | None, user: User | None) -> None:
    """Make a version live, or the shipped model if it is None."""
    if version != live_version():
        Promotion.objects.create(version=version, user=user)
        request_analysis()


def previous_version() -> ModelVersion | None:
    """What rolling back makes live."""
    before = Promotion.objects.all()[1:].first()
    return before.version if before else None
