import gc
import sys
from argparse import ArgumentParser
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from typing import Any

from django.db import connection

from annotation.formats.reading import FORMATS, read_argument
from annotation.formats.records import Options
from pipeline.engine.analysis import CLASSIFIERS, EXTRACTORS, System, analyze
from pipeline.engine.model import Model, base_model
from pipeline.exports import findings
from pipeline.exports.reading_copy import as_text
from pipeline.versions import live_model, with_current_classes
from vignettes import jsonl
from vignettes.batches import chunks
from vignettes.commands import ConjoinCommand, migrate_if_needed
from vignettes.document import Document
from vignettes.marking import BadInputError, check_classes, located

BATCH = 128
AT_ONCE = 2


class Command(ConjoinCommand):
    help = "Analyse a file's texts with the live model, and print the result. Nothing is stored."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="Anything that import reads; - for standard input.")
        parser.add_argument("--classifier", choices=CLASSIFIERS, default=CLASSIFIERS[0])
        parser.add_argument("--extractor", choices=EXTRACTORS, default=EXTRACTORS[0])
        parser.add_argument("--first-finding", action="store_true", help="At most one finding a sentence.")
        parser.add_argument("--format", choices=["jsonl", "csv", "text"], default="jsonl", help="Of the output.")
        parser.add_argument("--input-format", choices=FORMATS, help="Default: by extension and shape.")
        parser.add_argument("--text-column", metavar="NAME", help="The column or key that holds the text.")

    def handle(self, file: str, classifier: str, extractor: str, first_finding: bool, **options: Any) -> None:
        model, system, out = _model(), System(classifier, extractor, first_finding), sys.stdout.buffer
        documents = list(_read(file, Options(options["input_format"], options["text_column"]), model, system))
        if not documents:
            raise BadInputError(f"{file}: there is no vignette to analyse")
        results = self._analysed(documents, model, system)
        if options["format"] == "csv":
            columns = list({name: 0 for document in documents for name in document.extra})
            findings.write_csv(findings.table_of(results, columns), out, "utf-8")
        else:
            write = as_text if options["format"] == "text" else jsonl.to_line
            out.writelines(write(document).encode() for document in results)
        out.flush()

    def _analysed(self, documents: Sequence[Document], model: Model, system: System) -> Iterator[Document]:
        """While the rules work on one batch, the encoder keeps the cores busy with the next."""
        gc.freeze()  # or else each collection walks all of the input again
        with ThreadPoolExecutor(AT_ONCE) as pool:
            started = (pool.submit(analyze, part, model, system) for part in chunks(documents, BATCH))
            running, done = deque(islice(started, AT_ONCE)), 0
            while running:
                if len(documents) > BATCH:
                    self.progress("Analysing", done / len(documents))
                results = running.popleft().result()
                running.extend(islice(started, 1))
                done += len(results)
                yield from results


def _model() -> Model:
    """A site that has no database yet uses the shipped model, and is left without one."""
    if connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).exists():
        return base_model()
    migrate_if_needed()
    return with_current_classes(live_model())


def _read(file: str, options: Options, model: Model, system: System) -> Iterator[Document]:
    classes = {name.lower(): name for name in model.scheme}
    for record in read_argument(file, options):
        with located(record.place):
            if record.document:
                if system.classifier == "key":
                    check_classes(record.document, classes)
                record.document.id = record.document.id or record.document.digest[:12]
                yield record.document
            elif not record.ignored:
                raise BadInputError(record.fault)
