"""How far a corpus's annotators agree. Their own labels count, after merges; decisions do not."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from annotation.agreement.reliability import Bootstrap, Estimate, Pairs, Tally, estimate, pairs_in, runs, weighted_mean
from annotation.models import Annotator
from annotation.votes import votes_in
from vignettes.document import SIGN_TYPES
from vignettes.models import Corpus

LONG = 80  # characters; conjoins of this length or more count as equally long


@dataclass(frozen=True)
class Row:
    name: str
    items: int  # signs with two labels or more
    observed: Estimate
    alpha: Estimate
    kappa: Estimate | None  # only where the labels are those of two people
    annotators: tuple[int, ...] = ()


class Agreement:
    """Each figure is worked out when it is asked for. ``between`` keeps to the annotators with those keys."""

    def __init__(self, corpus: Corpus, between: Collection[int] = ()) -> None:
        votes = votes_in(corpus)
        self.votes = votes = votes.only(np.isin(votes.rows["annotator"], list(between))) if between else votes
        self.item = runs(votes.rows["sign"])
        self.pairs = pairs_in(self.item)
        self.bootstrap = Bootstrap(votes.rows["vignette"])
        self.annotators = list(Annotator.objects.filter(pk__in=votes.annotators()).order_by("pk"))

    @cached_property
    def overall(self) -> Row:
        return self.row("All signs", self.pairs, self.votes.labels)

    @cached_property
    def kappa(self) -> Estimate:
        """The pairs' kappas, averaged by the number of signs that each pair shares."""
        draws = [tally.kappa() for _, tally in self._by_pair]
        return estimate(weighted_mean(draws, [row.items for row, _ in self._by_pair]))

    def by_pair(self) -> list[Row]:
        return [row for row, _ in self._by_pair]

    @cached_property
    def _by_pair(self) -> list[tuple[Row, Tally]]:
        people, found = self.annotators, []
        person = np.searchsorted([author.pk for author in people], self.votes.rows["annotator"])
        codes = person[self.pairs.first] * len(people) + person[self.pairs.second]
        for code in np.flatnonzero(np.bincount(codes)).tolist():
            one, other = people[code // len(people)], people[code % len(people)]
            shared = self.pairs.only(np.flatnonzero(codes == code))
            tally = self.bootstrap.tally(shared._replace(weight=np.ones(len(shared.first))), self.votes.labels)
            figures = (estimate(tally.observed()), estimate(tally.alpha()), estimate(tally.kappa()))
            found.append((Row(f"{one} and {other}", len(shared.first), *figures, (one.pk, other.pk)), tally))
        return found

    def by_part(self) -> list[Row]:
        """With each class taken for its function, its level or its category alone."""
        rows = []
        for part in ("function", "level", "category"):
            _, codes = np.unique([getattr(sign_class, part) for sign_class in self.votes.classes], return_inverse=True)
            rows.append(self.row(f"{part.capitalize()} alone", self.pairs, codes[self.votes.labels]))
        return rows

    def by_type(self) -> list[Row]:
        types = self.votes.rows["type"][self.pairs.first]
        of_type = ((name, self.pairs.only(np.flatnonzero(types == n))) for n, name in enumerate(SIGN_TYPES))
        return [self.row(name, pairs, self.votes.labels) for name, pairs in of_type if len(pairs.first)]

    def by_class(self) -> list[Row]:
        """Each class against all others. Its items are the signs that anyone gave it, and ``observed`` is the
        chance that, where one person gave it, another did too."""
        labels, classes = self.votes.labels, self.votes.classes
        given = np.zeros((len(classes), self.item.max(initial=0) + 1), bool)
        for side in (self.pairs.first, self.pairs.second):
            given[labels[side], self.item[side]] = True
        return [
            self._row(classes[n].name, int(given[n].sum()), tally, tally.specific())
            for n, tally in self.bootstrap.each_against_the_rest(self.pairs, labels).items()
        ]

    def on_conjoins(self) -> list[Row]:
        """Spans agree only if they are identical. Chance is reckoned from how often two are equally long."""
        rows, found = self.votes.rows, []
        spans = {side: rows[f"{side}_start"].astype("i8") << 32 | rows[f"{side}_end"] for side in ("left", "right")}
        lengths = {side: rows[f"{side}_end"] - rows[f"{side}_start"] for side in spans}
        for name, sides in (("Left", ["left"]), ("Right", ["right"]), ("Both", ["left", "right"])):
            pairs = pairs_in(self.item, np.all([lengths[side] > 0 for side in sides], 0))
            same = np.all([spans[side][pairs.first] == spans[side][pairs.second] for side in sides], 0)
            found.append(self.row(name, pairs, np.minimum(np.sum([lengths[side] for side in sides], 0), LONG), same))
        return found

    def confusions(self) -> dict[tuple[str, str], int]:
        """For two classes, the later in the scheme first: the signs to which two people gave one each."""
        names, size = [sign_class.name for sign_class in self.votes.classes], len(self.votes.classes)
        a, b = self.votes.labels[self.pairs.first], self.votes.labels[self.pairs.second]
        cells = np.sort(
            (self.item[self.pairs.first] * size + np.maximum(a, b)) * size + np.minimum(a, b), kind="stable"
        )
        counts = np.bincount(cells[np.diff(cells, prepend=-1) != 0] % size**2)
        return {(names[cell // size], names[cell % size]): int(counts[cell]) for cell in np.flatnonzero(counts)}

    def row(self, name: str, pairs: Pairs, values: np.ndarray, same: np.ndarray | None = None) -> Row:
        tally = self.bootstrap.tally(pairs, values, same)
        return self._row(name, self.items_in(pairs), tally, tally.observed())

    def items_in(self, pairs: Pairs) -> int:
        return int(np.count_nonzero(np.bincount(self.item[pairs.first])))

    def _row(self, name: str, items: int, tally: Tally, observed: np.ndarray) -> Row:
        kappa = estimate(tally.kappa()) if len(self.annotators) == 2 else None
        return Row(name, items, estimate(observed), estimate(tally.alpha()), kappa)
