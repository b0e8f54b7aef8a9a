from argparse import ArgumentParser
from typing import Any

from pipeline.engine.evaluation.corpus_tables import settings_tables
from pipeline.management.foreground import run_in_foreground
from pipeline.models import Job, ModelVersion
from pipeline.retraining import ONLY, start_retrain
from pipeline.table_formats import as_text
from pipeline.workers import recover
from vignettes.commands import ConjoinCommand, corpora_named
from vignettes.marking import BadInputError


class Command(ConjoinCommand):
    help = "Train a model version on the gold labels. It goes live if it is no less accurate on the test split."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--corpus", action="append", metavar="NAME", help="Repeat for several. Default: all.")
        parser.add_argument("--search", action="store_true", help="Tune the paper's features and settings.")
        parser.add_argument("--promote", action="store_true", help="Make it live whatever it scores.")

    def handle(self, corpus: list[str] | None, search: bool, promote: bool, **options: Any) -> None:
        corpora = corpora_named(corpus)
        recover()
        if rival := Job.objects.active().filter(only=ONLY).first():
            raise BadInputError(f"a retrain is already {rival.state}; let it finish, or cancel it on the Models page")
        job = run_in_foreground(lambda: start_retrain(corpora, search=search, promote=promote), self.progress)
        self.stdout.write(job.outcome)
        if search:
            for table in settings_tables(ModelVersion.objects.latest("pk").settings):
                self.stdout.write("\n" + as_text(table))
