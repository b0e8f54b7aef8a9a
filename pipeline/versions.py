"""Loading and saving model versions."""

import hashlib
from dataclasses import replace
from functools import lru_cache

from annotation.models import SignClass
from pipeline.engine.model import Model, base_model
from pipeline.models import ModelVersion, Promotion


def live_version() -> ModelVersion | None:
    """None means the shipped model."""
    key = Promotion.objects.values_list("version", flat=True).first()
    return ModelVersion.objects.defer("labels", "settings", "scores").get(pk=key) if key else None


def model_of(version: ModelVersion | None) -> Model:
    return _loaded(version.pk, version.checksum) if version else base_model()


def live_model() -> Model:
    return model_of(live_version())


def with_current_classes(model: Model) -> Model:
    """The model, knowing too how to rewrite the classes that the team has added since it was trained."""
    added = {name: definition for name, definition in SignClass.objects.scheme().items() if name not in model.scheme}
    return replace(model, scheme=model.scheme | added) if added else model


@lru_cache(maxsize=3)
def _loaded(pk: int, checksum: str) -> Model:
    content = ModelVersion.objects.values_list("content", flat=True).get(pk=pk)
    return Model.from_bytes(f"v{pk}", bytes(content))


def put_model(version: ModelVersion, model: Model) -> None:
    version.content = content = model.to_bytes()
    version.checksum = hashlib.sha256(content).hexdigest()
