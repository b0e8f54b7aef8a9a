"""The place of one conjoin in its new sentence."""

from dataclasses import dataclass

from pipeline.engine.coordination import Coordination
from pipeline.engine.rewriting.draft import Draft


@dataclass(slots=True)
class Site:
    """Each mend gives ``before``, ``conjoin`` or ``after`` a new list; the lists themselves are shared."""

    before: Draft
    conjoin: Draft
    after: Draft
    n: int
    conjoins: list[Draft]  # all of them, as they were
    coordination: Coordination

    @property
    def kind(self) -> str:
        """The class of the sign that brings this conjoin in."""
        return self.coordination.kinds[max(0, self.n - 1)]

    @property
    def earlier(self) -> list[Draft]:
        """The conjoins before this one, nearest first."""
        return self.conjoins[: self.n][::-1]
