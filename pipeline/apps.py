from typing import Any

from django.apps import AppConfig


def analyse_new_vignettes(**arguments: Any) -> None:
    from pipeline.analysing import request_analysis  # the engine is slow to import, and few commands need it

    request_analysis()


class PipelineConfig(AppConfig):
    name = "pipeline"

    def ready(self) -> None:
        from vignettes.models import vignettes_added

        vignettes_added.connect(analyse_new_vignettes)
