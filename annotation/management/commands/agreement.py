import json
from argparse import ArgumentParser
from typing import Any

from annotation.agreement.report import agreement_report, as_text
from vignettes.commands import ConjoinCommand, corpora_named


class Command(ConjoinCommand):
    help = "Show how far a corpus's annotators agree, with 95 per cent intervals."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--corpus", required=True, metavar="NAME")
        parser.add_argument("--json", action="store_true", help="print JSON, in which an undefined figure is null")

    def handle(self, *args: Any, **options: Any) -> None:
        report = agreement_report(corpora_named([options["corpus"]])[0])
        self.stdout.write(json.dumps(report, indent=2, allow_nan=False) if options["json"] else as_text(report))
