from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from pipeline.backups import restore_backup, site_is_empty
from pipeline.models import Worker
from pipeline.workers import recover
from vignettes.commands import ConjoinCommand, site_lock
from vignettes.marking import BadInputError, located


class Command(ConjoinCommand):
    help = "Fill an empty site from a backup."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="PATH")
        parser.add_argument("--replace", action="store_true", help="Delete all that the site holds first.")

    def handle(self, path: Path, replace: bool, **options: Any) -> None:
        with path.open("rb") as file, site_lock():
            if not (replace or site_is_empty()):
                raise BadInputError("this site is not empty; restore into a new one, or add --replace to overwrite it")
            recover()
            if Worker.objects.exists():
                raise BadInputError("this site is running; stop its servers and workers first")
            with located(str(path)):
                restore_backup(file, self.progress)
        self.stdout.write(f"Restored {path}.")
