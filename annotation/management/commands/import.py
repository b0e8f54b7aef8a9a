from argparse import ArgumentParser
from itertools import chain
from pathlib import Path
from typing import Any

from annotation.archive.reading import is_archive, plan_archive
from annotation.formats.reading import FORMATS, file_bytes, read_argument
from annotation.formats.records import Options
from annotation.import_plan import Plan, plan_import
from annotation.importing import corpus_name
from vignettes.commands import ConjoinCommand
from vignettes.marking import BadInputError
from vignettes.models import Corpus

MOST_FAULTS = 10


class Command(ConjoinCommand):
    help = "Import vignettes and their labels. If any record is refused, nothing is imported."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE", help="A file, folder or ZIP; - for standard input.")
        parser.add_argument("--corpus", required=True, metavar="NAME", help="Made if it does not exist.")
        parser.add_argument("--annotator", metavar="NAME", help="Store the labels as this person's, not as gold.")
        parser.add_argument("--format", choices=FORMATS, help="Default: by extension and shape.")
        parser.add_argument("--text-column", metavar="NAME", help="The column or key that holds the text.")
        parser.add_argument("--split-by", metavar="COLUMN", help="Keep rows that share this value in one split.")
        parser.add_argument("--skip-refused", action="store_true", help="Import the other records all the same.")
        parser.add_argument("--dry-run", action="store_true", help="Say what would happen to each record.")

    def handle(self, files: list[str], corpus: str, skip_refused: bool, dry_run: bool, **options: Any) -> None:
        name = corpus_name(corpus)
        self.progress("Reading", 0)
        plan = self._plan(files, Corpus.objects.filter(name=name).first(), options)
        if dry_run:
            for verb, verdicts in (("add", plan.added), ("skip", plan.skipped), ("refuse", plan.refused)):
                self.stdout.write("".join(f"{verb}\t{place}\t{reason}\n" for place, reason in verdicts), ending="")
        if plan.refused and not skip_refused:
            faults = [f"{place}: {reason}" for place, reason in plan.refused[:MOST_FAULTS]]
            more = [f"and {len(plan.refused) - MOST_FAULTS:,} more"] * (len(plan.refused) > MOST_FAULTS)
            raise BadInputError("\n".join([*faults, *more, "Nothing was imported."]))
        if not plan.added and not plan.skipped:
            raise BadInputError(f"{files[0]}: there is no vignette to import")
        if not dry_run:
            plan.store(Corpus.objects.get_or_create(name=name)[0], lambda done: self.progress("Storing", done))
        self.stdout.write(f"{'Dry run' if dry_run else name}: {plan.summary}")

    def _plan(self, files: list[str], corpus: Corpus | None, options: dict[str, Any]) -> Plan:
        path = Path(files[0])
        if len(files) == 1 and path.is_file() and is_archive(data := file_bytes(path)):
            return plan_archive(path.name, data, corpus)
        reading = Options(options["format"], options["text_column"])
        records = chain.from_iterable(read_argument(file, reading) for file in files)
        return plan_import(records, corpus, options["annotator"], options["split_by"])
