from django.apps import AppConfig
from django.core import checks

from conjoin.checks import check_environment


class ConjoinConfig(AppConfig):
    name = "conjoin"

    def ready(self) -> None:
        checks.register(check_environment, "conjoin")
