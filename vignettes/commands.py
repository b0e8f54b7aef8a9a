"""What every management command shares."""

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from vignettes.marking import BadInputError
from vignettes.models import Corpus

_SITE_LOCK = 0x436F6E6A  # any number that no other user of the database locks


@contextmanager
def site_lock() -> Iterator[None]:
    """Let one process at a time set the site up, on whichever machine it runs."""
    if connection.vendor == "sqlite":
        with FileLock(settings.HOME / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_SITE_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_SITE_LOCK])


def migrate_if_needed() -> None:
    if connection.vendor == "sqlite" and not (file := Path(connection.settings_dict["NAME"])).exists():
        file.touch(mode=0o600)  # whoever may look into its folder
    try:
        with site_lock():
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    except OperationalError as fault:
        raise CommandError(f"the database cannot be used: {fault}") from None


def corpora_named(names: Sequence[str] | None) -> list[Corpus]:
    """The corpora of these names, or every corpus if there are no names."""
    corpora = {corpus.name: corpus for corpus in Corpus.objects.all()}
    if unknown := [name for name in names or [] if name not in corpora]:
        raise BadInputError(f"there is no corpus “{unknown[0]}”; this site has {', '.join(corpora) or 'none'}")
    return [corpora[name] for name in dict.fromkeys(names or corpora)]


class ConjoinCommand(BaseCommand):
    """Readies the database, shows progress on standard error, and turns bad input into one plain message."""

    requires_system_checks: list[str] = []
    needs_database = True
    _shown = ("", 0.0)

    def execute(self, *args: Any, **options: Any) -> Any:
        self.stderr.style_func = None  # progress is not an error
        try:
            if self.needs_database:
                migrate_if_needed()
            return super().execute(*args, **options)
        except BadInputError as fault:
            raise CommandError(str(fault)) from None
        except BrokenPipeError:
            sys.exit(0)
        except OSError as fault:
            raise CommandError(f"{fault.filename}: {fault.strerror}" if fault.filename else str(fault)) from None

    def progress(self, stage: str, done: float) -> None:
        """A line for each new stage, and one every few seconds within a stage."""
        now = time.monotonic()
        if stage != self._shown[0] or now - self._shown[1] > 3:
            self._shown = (stage, now)
            self.stderr.write(f"{stage} {done:.0%}" if done else stage)
