"""What a team's gold labels add to the shipped encoder."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from annotation.scheme import Scheme
from pipeline.engine.contextual.encoding import Encoded
from pipeline.engine.contextual.inputs import Array
from pipeline.engine.contextual.runtime import shipped
from pipeline.engine.contextual.sign_memory import SignMemory
from pipeline.engine.contextual.term_memory import Case, TermMemory
from vignettes.document import Document


@dataclass(frozen=True, slots=True)
class ContextMemory:
    """Never changed once made, so threads can share one."""

    signs: SignMemory
    terms: TermMemory

    @classmethod
    def base(cls) -> ContextMemory:
        """The memory of an empty site, which leaves everything to the encoder."""
        return cls(SignMemory(), TermMemory())

    @classmethod
    def fit(
        cls,
        documents: Sequence[Document],
        encoded: Sequence[Encoded],
        scheme: Scheme,
        *,
        seed: int = 0,
        terms: Iterable[str] = (),
    ) -> ContextMemory:
        """Remember the labelled signs and the keyed sentences. ``terms`` are findings that the team has listed."""
        return cls(SignMemory.fit(documents, encoded, scheme, seed), TermMemory.fit(documents, encoded, terms, seed))

    def without(self, digests: Iterable[str]) -> ContextMemory:
        """A memory with no row or word from these texts."""
        purged = set(digests)
        return ContextMemory(self.signs.without(purged), self.terms.without(purged))

    def to_state(self) -> tuple[dict[str, Any], dict[str, Array]]:
        cases = [list(case) for case in self.terms.cases]
        return {"encoder": shipped().name, "cases": cases, "terms": sorted(self.terms.listed)}, self.signs.columns

    @classmethod
    def from_state(cls, state: Mapping[str, Any], arrays: Mapping[str, Array]) -> ContextMemory:
        """Vectors from another release's encoder mean nothing to this one, so they wait for the next retrain."""
        signs = SignMemory(dict(arrays) if state["encoder"] == shipped().name else None)
        return cls(signs, TermMemory((Case(*case) for case in state["cases"]), state["terms"]))
