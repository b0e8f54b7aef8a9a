import shutil
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from pipeline.exports.corpus import FORMATS
from pipeline.store import STORE
from vignettes.commands import ConjoinCommand, corpora_named


class Command(ConjoinCommand):
    help = "Export a corpus: its gold labels as corpus JSONL, unless another format is named."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--corpus", required=True, metavar="NAME")
        parser.add_argument("--format", choices=FORMATS, help="Default: by the name of --output, or else jsonl.")
        parser.add_argument("--output", type=Path, metavar="PATH", help="Default: standard output.")

    def handle(self, corpus: str, format: str | None, output: Path | None, **options: Any) -> None:
        [found] = corpora_named([corpus])
        by_name = [name for name, kind in FORMATS.items() if output and output.name.lower().endswith(kind.ending)]
        chosen = format or max(by_name, key=lambda name: len(FORMATS[name].ending), default="jsonl")
        with tempfile.TemporaryFile() as draft:  # a failed export leaves an earlier file as it was
            FORMATS[chosen].write(found, draft, STORE)
            draft.seek(0)
            if output:
                with output.open("wb") as file:
                    shutil.copyfileobj(draft, file)
                self.stderr.write(f"Wrote {output} ({FORMATS[chosen].title}).")
            else:
                shutil.copyfileobj(draft, sys.stdout.buffer)
