from django.apps import AppConfig
from django.core import checks
from django.db.backends.signals import connection_created

from conjoin.checks import check_environment
from conjoin.turns import take_turns


class ConjoinConfig(AppConfig):
    name = "conjoin"

    def ready(self) -> None:
        checks.register(check_environment, "conjoin")
        connection_created.connect(take_turns)
