from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from pipeline.management.foreground import run_in_foreground
from pipeline.reports import start_evaluation
from pipeline.table_formats import DOWNLOADS, as_text
from pipeline.workers import recover
from vignettes.commands import ConjoinCommand, corpora_named


class Command(ConjoinCommand):
    help = "Repeat the paper's experiments on the gold labels, print the tables, and keep them as a report."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--corpus", action="append", metavar="NAME", help="Repeat for several. Default: all.")
        parser.add_argument("--output", type=Path, metavar="FOLDER", help="Also write each table as CSV and LaTeX.")

    def handle(self, corpus: list[str] | None, output: Path | None, **options: Any) -> None:
        corpora = corpora_named(corpus)
        if output:
            output.mkdir(parents=True, exist_ok=True)  # a bad path should fail before the work, not after
        recover()
        job = run_in_foreground(lambda: start_evaluation(corpora), self.progress)
        if output:
            for table in job.report.tables:
                for suffix, download in DOWNLOADS.items():
                    (output / f"{table['name']}.{suffix}").write_text(download.write(table), "utf-8", newline="")
        self.stdout.write("\n".join([f"{job.outcome}\n", *map(as_text, job.report.tables)]))
