import os
import sys
import threading
from argparse import SUPPRESS, ArgumentParser
from typing import Any

from django.core.management import call_command

from pipeline.workers import heartbeat
from vignettes.commands import ConjoinCommand

NICENESS = 10  # annotators come first


class Command(ConjoinCommand):
    help = "Run background jobs: imports, analysis, retraining and evaluation."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--once", action="store_true", help="Run the jobs that are waiting, then exit.")
        parser.add_argument("--until-stdin-closes", action="store_true", help=SUPPRESS)

    def handle(self, once: bool, until_stdin_closes: bool, **options: Any) -> None:
        if hasattr(os, "nice"):
            os.nice(NICENESS)
        if until_stdin_closes:
            threading.Thread(target=_leave_with_parent, daemon=True).start()
        with heartbeat():
            call_command("db_worker", batch=once, interval=0.25, startup_delay=False, verbosity=0, skip_checks=True)


def _leave_with_parent() -> None:
    """Any job in hand is rerun by the next worker."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)
