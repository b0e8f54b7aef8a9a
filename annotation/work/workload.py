"""Where one person's work stands in each of their corpora."""

from typing import Any

from django.contrib.auth.models import User
from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from annotation.access import annotator_of, corpora_for
from annotation.models import Assignment, Flag, Label, Role, Standing
from annotation.work.claims import unlabelled_by
from vignettes.models import Sign


def workload(user: User) -> list[dict[str, Any]]:
    """The corpus that they last worked on comes first.

    There is no count of gold: watching it rise would tell an annotator when their label matched another's.
    """
    annotator, corpora = annotator_of(user), list(corpora_for(user))
    last = annotator.assignments.order_by("-created").values_list("vignette__corpus", flat=True).first()
    corpora.sort(key=lambda corpus: corpus.pk != last)

    def by_corpus(rows: QuerySet, path: str) -> dict[int, int]:
        return dict(rows.filter(**{f"{path}__in": corpora}).values_list(path).annotate(n=Count("*")).order_by())

    theirs = Q(annotator=annotator) | Q(sign__vignette__corpus__in=corpora_for(user, Role.REVIEWER))
    unfinished = Exists(unlabelled_by(annotator).filter(vignette=OuterRef("vignette")))
    skips = annotator.assignments.filter(unfinished, state=Assignment.State.SKIPPED)
    counts = {
        "signs": by_corpus(Sign.objects.all(), "vignette__corpus"),
        "labelled": by_corpus(Standing.objects.all(), "sign__vignette__corpus"),
        "own": by_corpus(Label.objects.votes().filter(annotator=annotator), "sign__vignette__corpus"),
        "flagged": by_corpus(Flag.objects.filter(theirs, resolved=None), "sign__vignette__corpus"),
        "skipped": by_corpus(skips, "vignette__corpus"),
    }
    return [{"corpus": each} | {name: count.get(each.pk, 0) for name, count in counts.items()} for each in corpora]
