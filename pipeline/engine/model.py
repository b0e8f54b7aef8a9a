"""A model version: all that analysis needs besides the shipped weights, as JSON and arrays."""

from __future__ import annotations

import io
import json
from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from annotation.scheme import BUILT_IN, ClassDef, Scheme, scheme_of
from pipeline.engine.contextual import ContextMemory
from pipeline.engine.paper.gazetteers import Gazetteers, built_in
from vignettes.marking import BadInputError

if TYPE_CHECKING:
    from pipeline.engine.paper.mbl import PaperMemory

FORMAT = 1

State = tuple[dict[str, Any], dict[str, np.ndarray]]


@dataclass(frozen=True)
class Model:
    name: str
    scheme: Scheme
    gazetteers: Gazetteers
    context: ContextMemory
    paper_state: State | None  # None until trained

    @cached_property
    def paper(self) -> PaperMemory:
        """Built on first use, since the default pipeline has no need of scikit-learn."""
        from pipeline.engine.paper.mbl import PaperMemory

        return PaperMemory.from_state(*self.paper_state) if self.paper_state else PaperMemory.fit([])

    def without(self, digests: Collection[str]) -> Model:
        """The same model with nothing left of these texts."""
        paper_state = self.paper.without(digests).to_state() if self.paper_state else None
        return replace(self, context=self.context.without(digests), paper_state=paper_state)

    def to_bytes(self) -> bytes:
        """A NumPy ``.npz`` file. The same model always gives the same bytes."""
        parts = {"context": self.context.to_state()} | ({"paper": self.paper_state} if self.paper_state else {})
        header = {
            "format": FORMAT,
            "classes": [asdict(definition) for definition in self.scheme.values()],
            "gazetteers": self.gazetteers,
            "parts": {part: state[0] for part, state in parts.items()},
        }
        arrays = {f"{part}/{name}": array for part, state in parts.items() for name, array in state[1].items()}
        arrays["header"] = np.frombuffer(json.dumps(header).encode(), np.uint8)
        file = io.BytesIO()
        np.savez(file, allow_pickle=False, **arrays)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, name: str, content: bytes) -> Model:
        with np.load(io.BytesIO(content), allow_pickle=False) as file:
            header = json.loads(file["header"].tobytes())
            if header["format"] > FORMAT:
                raise BadInputError(f"model {name} was made by a newer Conjoin; upgrade to use it")
            parts = {
                part: (data, {key.split("/", 1)[1]: file[key] for key in file if key.startswith(f"{part}/")})
                for part, data in header["parts"].items()
            }
        scheme = scheme_of(ClassDef(**definition) for definition in header["classes"])
        return cls(name, scheme, header["gazetteers"], ContextMemory.from_state(*parts["context"]), parts.get("paper"))


@cache
def base_model() -> Model:
    """The shipped version, which is live in an empty site."""
    return Model("base", BUILT_IN, built_in(), ContextMemory.base(), None)
