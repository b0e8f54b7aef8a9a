from dataclasses import asdict
from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate

from annotation.scheme import BUILT_IN


def seed_classes(app_config: AppConfig, using: str, **kwargs: Any) -> None:
    """Add the built-in classes that the site lacks, and leave the team's edits alone."""
    model: Any = app_config.get_model("SignClass")
    rows = [model(position=n, **asdict(definition)) for n, definition in enumerate(BUILT_IN.values())]
    model.objects.using(using).bulk_create(rows, ignore_conflicts=True)


class AnnotationConfig(AppConfig):
    name = "annotation"

    def ready(self) -> None:
        post_migrate.connect(seed_classes, sender=self)
