"""Running systems on stored vignettes inside a request, to set them beside the key."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotation.documents import gold_documents
from pipeline.engine.analysis import KEY, System, analyze
from pipeline.engine.comparison import Comparison, compared
from pipeline.engine.gold_analysis import following_gold
from pipeline.models import ModelVersion
from pipeline.store import WEB_STORE
from pipeline.versions import live_model, model_of, with_current_classes
from vignettes.models import Vignette


@dataclass(frozen=True)
class Side:
    system: System
    version: ModelVersion | None  # None is the shipped model

    @property
    def model_name(self) -> str:
        return str(self.version or "base")

    def __str__(self) -> str:
        return f"{self.system} · {self.model_name}"


def comparisons(vignettes: Sequence[Vignette], sides: Sequence[Side]) -> list[list[Comparison]]:
    """For each vignette, each of its sentences. Raises NotStoredError if a worker must tag the texts first."""
    gold = gold_documents(vignettes)
    outputs = [analyze(gold, with_current_classes(model_of(side.version)), side.system, WEB_STORE) for side in sides]
    keys = following_gold(gold, with_current_classes(live_model()), WEB_STORE, KEY)
    return [compared(labels, key, own) for labels, key, *own in zip(gold, keys, *outputs, strict=True)]
