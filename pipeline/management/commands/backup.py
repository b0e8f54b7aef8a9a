import os
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from pipeline.backups import is_backup, site_is_empty, write_backup
from vignettes.commands import ConjoinCommand
from vignettes.marking import BadInputError


class Command(ConjoinCommand):
    help = "Write the whole site to one file, which only you can read. The site may be running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="PATH", help="An earlier backup there is replaced.")

    def handle(self, path: Path, **options: Any) -> None:
        if site_is_empty():  # most likely the wrong site, whose backup must not replace a good one
            raise BadInputError("there is nothing to back up in this site; check CONJOIN_HOME or DATABASE_URL")
        if path.exists() and path.stat().st_size:
            with path.open("rb") as file:
                if not is_backup(file):
                    raise BadInputError(f"{path} exists and is not a backup; choose another name")
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:  # a failed backup leaves the earlier one
            draft = Path(folder, path.name)
            draft.touch(mode=0o600)
            with draft.open("wb") as out:
                write_backup(out, self.progress)
                out.flush()
                os.fsync(out.fileno())
            draft.replace(path)
        self.stdout.write(f"Wrote {path} ({path.stat().st_size / 2**20:.1f} MB).")
