"""How far a corpus has got, and how much each person has done. For reviewers alone."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

import numpy as np
from django.db.models import Count

from annotation.models import Annotator, Label, Membership, Origin, Status
from annotation.votes import Votes, votes_in
from vignettes.models import Corpus, Sign, Vignette

PACE_LABELS = 200  # a person's latest labels, over which their pace is taken
PACE_PAUSE = 120  # seconds; a longer gap is a break, not work
PACE_GAPS = 5  # the fewest that give a pace


@dataclass
class Progress:
    corpus: Corpus
    vignettes: int
    signs: int
    gold: int
    conflicts: int
    begun: int

    @property
    def untouched(self) -> int:
        return self.signs - self.gold - self.conflicts - self.begun

    @property
    def done(self) -> float | None:
        return self.gold / self.signs if self.signs else None


@dataclass
class Work:
    name: str
    membership: Membership | None = None  # None for the author of a file's labels, or someone who has left
    labels: int = 0
    vignettes: int = 0
    pace: int | None = None  # labels an hour
    last: datetime | None = None


def progress_of(corpora: Sequence[Corpus]) -> list[Progress]:
    sizes = dict(Vignette.objects.filter(corpus__in=corpora).values_list("corpus").annotate(Count("pk")))
    signs = Sign.objects.filter(vignette__corpus__in=corpora).values_list("vignette__corpus", "standing__status")
    counts: defaultdict[int, Counter] = defaultdict(Counter)
    for corpus_id, status, count in signs.annotate(n=Count("*")):
        counts[corpus_id][status] = count
    return [
        Progress(
            c, sizes.get(c.pk, 0), n.total(), n[Status.AGREED] + n[Status.DECIDED], n[Status.CONFLICT], n[Status.OPEN]
        )
        for c, n in ((corpus, counts[corpus.pk]) for corpus in corpora)
    ]


def work_in(corpus: Corpus) -> list[Work]:
    """A row for each member, and then for anyone else who has labels here."""
    members = corpus.memberships.select_related("user").order_by("-role", "user__username")
    by_user = {member.user_id: Work(member.user.get_username(), member) for member in members}
    votes = votes_in(corpus)
    rows, authors = votes.rows, list(Annotator.objects.filter(pk__in=votes.annotators()))
    times, others = _latest_times(votes), []
    for author in authors:
        work = by_user.get(author.user_id or 0) or Work(author.name)
        vignettes = rows["vignette"][rows["annotator"] == author.pk]
        work.labels, work.vignettes = len(vignettes), 1 + int(np.count_nonzero(np.diff(vignettes)))
        work.pace, work.last = pace_of(times[author.pk]), max(times[author.pk], default=None)
        if not work.membership:
            others.append(work)
    return [*by_user.values(), *others]


def pace_of(times: Sequence[datetime]) -> int | None:
    """Labels an hour, breaks left out."""
    gaps = [gap for a, b in pairwise(sorted(times)) if (gap := (b - a).total_seconds()) <= PACE_PAUSE]
    seconds = sum(gaps)
    return round(3600 * len(gaps) / seconds) if len(gaps) >= PACE_GAPS and seconds else None


def _latest_times(votes: Votes) -> defaultdict[int, list[datetime]]:
    """When each annotator made their latest labels, imports and changes in bulk aside."""
    by_hand = ~votes.made(Origin.IMPORTED)
    keys, authors = votes.rows["id"][by_hand], votes.rows["annotator"][by_hand]
    latest = [key for author in votes.annotators() for key in np.sort(keys[authors == author])[-PACE_LABELS:].tolist()]
    times: defaultdict[int, list[datetime]] = defaultdict(list)
    for author, batch, created in Label.objects.filter(pk__in=latest).values_list("annotator", "batch", "created"):
        if batch is None:
            times[author].append(created)
    return times
