"""The default policy: each simple sentence follows from the original, and together they say all that it says."""

from math import prod

from pipeline.engine.coordination import Coordination, Structure, within
from pipeline.engine.rewriting.draft import Draft, LeaveWhole, draft_of
from pipeline.engine.rewriting.meaning import Meaning
from pipeline.engine.rewriting.rewriter import MAX_SIMPLE, TOO_MANY, Policy, Split
from pipeline.engine.rewriting.soundness import check_soundness
from pipeline.engine.rewriting.splitting import sentences_for
from pipeline.engine.rewriting.wholeness import may_pair_up
from vignettes.document import Sign, Token

_MOST_LISTS = 64  # coordinations weighed in one sentence, so that a runaway sentence stays quick


class FaithfulPlan:
    """Decides which coordinations to split, then splits them in text order, outermost first."""

    def __init__(self, tokens: list[Token], structure: Structure) -> None:
        self.structure = structure
        self.kept: dict[int, str] = {}
        self.chosen = structure.coordinations[:_MOST_LISTS]
        self.parents: dict[Coordination, tuple[Coordination, int] | None] = {}
        for coordination in structure.coordinations[_MOST_LISTS:]:
            self.kept.update((sign.start, TOO_MANY) for sign in coordination.signs)
        if self.chosen:
            self._choose(tokens)

    def split(self, draft: Draft, signs: list[Sign]) -> Split | None:
        remaining = {sign.start for sign in signs}
        for coordination in list(self.chosen):
            if coordination.signs[0].start in remaining and coordination in self.chosen:
                try:
                    return Split(coordination.signs, sentences_for(draft, coordination, self.structure))
                except LeaveWhole as reason:
                    self._keep(coordination, str(reason))
        return None

    def _choose(self, tokens: list[Token]) -> None:
        draft = draft_of(tokens)
        meaning = Meaning(tokens, self.structure)
        for coordination in self.chosen:
            self.parents[coordination] = next(reversed(self.structure.around(coordination.span)), None)
        for coordination in list(self.chosen):
            if coordination in self.chosen:
                try:
                    meaning.check(coordination)
                    check_soundness(draft, coordination, self.structure)
                except LeaveWhole as reason:
                    self._keep(coordination, str(reason))
        if len(self.chosen) > 1:
            self._keep_paired(draft, meaning)
            self._keep_in_asides()
        self._keep_excess()

    def _keep(self, coordination: Coordination, reason: str) -> None:
        """Leave a coordination whole, and with it all that is inside its conjoins."""
        for each in list(self.chosen):
            if each is coordination or coordination.index_of(each.span) is not None:
                self.chosen.remove(each)
                why = reason if each is coordination else "It is inside a coordination that stays whole."
                self.kept.update((sign.start, why) for sign in each.signs)

    def _meeting(self) -> list[tuple[Coordination, Coordination]]:
        """The pairs of chosen coordinations that would multiply each other, in text order."""
        return [
            (first, second)
            for n, first in enumerate(self.chosen)
            for second in self.chosen[n + 1 :]
            if self.parents[first] == self.parents[second]
        ]

    def _keep_paired(self, draft: Draft, meaning: Meaning) -> None:
        for first, second in self._meeting():
            same_part = self.structure.aside_at(first.span) == self.structure.aside_at(second.span)
            if same_part and not meaning.is_denied(second) and may_pair_up(draft, first, second):
                for coordination in (first, second):
                    self._keep(coordination, "Two lists may pair up item by item, and splitting would mix the pairs.")

    def _keep_in_asides(self) -> None:
        for pair in self._meeting():
            for inner, host in (pair, pair[::-1]):
                aside = self.structure.aside_at(inner.span)
                if aside and not within(host.span, aside.span) and host in self.chosen:
                    self._keep(inner, "A list in an aside does not multiply the lists of its host.")

    def _keep_excess(self) -> None:
        """Past the limit, give up the innermost and last coordinations first."""
        while self._count(None) > MAX_SIMPLE:
            self._keep(max(self.chosen, key=lambda each: (len(self.structure.around(each.span)), each.span)), TOO_MANY)

    def _count(self, parent: tuple[Coordination, int] | None) -> int:
        return prod(
            sum(self._count((each, n)) for n in range(len(each.conjoins)))
            for each in self.chosen
            if self.parents[each] == parent
        )


FAITHFUL: Policy = FaithfulPlan
