"""Every format that a corpus is exported in, for the page, the API and the command."""

import json
from collections.abc import Callable, Iterable, Iterator
from typing import IO, NamedTuple

from annotation.archive.writing import write_archive
from annotation.documents import all_gold, gold_documents
from annotation.formats import brat, conll, doccano, inception, label_studio
from annotation.formats.records import with_file_names, write_zip
from annotation.models import Note, SignClass
from annotation.models.notes import REWRITE
from pipeline.analysing import refresh
from pipeline.engine.analysis import analyze
from pipeline.engine.paper.features import timbl_lines
from pipeline.engine.paper.systems import prepare
from pipeline.engine.store import Store, quiet
from pipeline.exports import findings
from pipeline.models import Template
from pipeline.versions import live_model, with_current_classes
from vignettes import jsonl
from vignettes.batches import in_batches
from vignettes.document import SIGN_TYPES, Document, Sentence
from vignettes.models import Corpus, by_vignette

Writer = Callable[[Corpus, IO[bytes], Store], None]


class Format(NamedTuple):
    title: str
    holds: str
    ending: str  # of the file's name
    write: Writer


def _gold(write: Callable[[Iterable[Document], IO[bytes]], None]) -> Writer:
    return lambda corpus, out, store: write(all_gold(corpus.vignettes.all()), out)


def _write_jsonl(documents: Iterable[Document], out: IO[bytes]) -> None:
    out.writelines(jsonl.to_line(document).encode() for document in documents)


def _write_texts(documents: Iterable[Document], out: IO[bytes]) -> None:
    write_zip(out, ((f"{name}.txt", document.text) for name, document in with_file_names(documents)))


def _with_findings(corpus: Corpus) -> Iterator[Document]:
    """The key's rows where it is complete, and the live model's templates elsewhere."""
    refresh(corpus.vignettes.all())
    for batch in in_batches(corpus.vignettes.all()):
        stored = Template.objects.filter(analysis__in=[vignette.pk for vignette in batch]).order_by("pk")
        templates = by_vignette(stored.values_list("analysis", "analysis__version", "spans", "polarity", "confidence"))
        for vignette, document in zip(batch, gold_documents(batch), strict=True):
            rows = [row for row in document.findings if document.sentence_at(row.finding[0]).keyed]
            for version, spans, polarity, confidence in templates[vignette.pk]:
                row = jsonl.finding_from_dict(spans, document.text, polarity)
                row.confidence, document.model = confidence, f"v{version}" if version else "base"
                if not document.sentence_at(row.finding[0]).keyed:
                    rows.append(row)
            document.findings = sorted(rows, key=lambda row: row.finding)
            yield document


def _findings(write: Callable[[Iterable[list[findings.Cell]], IO[bytes]], None]) -> Writer:
    def writer(corpus: Corpus, out: IO[bytes], store: Store) -> None:
        extras = corpus.vignettes.order_by("pk").values_list("extra", flat=True)
        write(findings.table_of(_with_findings(corpus), list({name: 0 for extra in extras for name in extra})), out)

    return writer


def _write_pairs(corpus: Corpus, out: IO[bytes], store: Store) -> None:
    """Each sentence that was split, with whether every class and conjoin behind it is gold.

    One that still has a simple sentence that a reviewer marked as wrong is left out.
    """
    model = with_current_classes(live_model())
    for batch in in_batches(corpus.vignettes.all()):
        keys = gold_documents(batch)
        marks = Note.objects.filter(vignette__in=batch, subject=REWRITE).values_list("vignette__source_id", "rewrite")
        wrong = {(id, " ".join(rewrite.split())) for id, rewrite in marks}
        for key, document in zip(keys, analyze(keys, model, store=store, keep_labels=True), strict=True):
            for sentence in (s for s in document.sentences if len(s.simple) > 1):
                if wrong.isdisjoint((key.id, " ".join(simple.text.split())) for simple in sentence.simple):
                    pair = _pair(key, document, sentence) | {"model": model.name}
                    out.write(json.dumps(pair, ensure_ascii=False).encode() + b"\n")


def _pair(key: Document, analysed: Document, sentence: Sentence) -> dict[str, object]:
    signs = zip(key.signs_in(sentence), analysed.signs_in(sentence), strict=True)
    is_gold = all((a.label, a.left, a.right) == (b.label, b.left, b.right) for a, b in signs)
    return {
        "id": key.id,
        "start": sentence.start,
        "end": sentence.end,
        "original": key.text[sentence.start : sentence.end],
        "simple": [simple.text for simple in sentence.simple],
        "source": "gold" if is_gold else "predicted",
    }


def _write_timbl(corpus: Corpus, out: IO[bytes], store: Store) -> None:
    files: dict[str, list[str]] = {f"{kind}.{split}": [] for kind in SIGN_TYPES for split in ("train", "test")}
    gazetteers = live_model().gazetteers
    for split, vignettes in (("train", corpus.vignettes.trainable()), ("test", corpus.vignettes.held_out())):
        for batch in in_batches(vignettes):
            documents = gold_documents(batch)
            prepare(documents, gazetteers, store, quiet)
            for kind in SIGN_TYPES:
                files[f"{kind}.{split}"] += timbl_lines(documents, kind)
    write_zip(out, ((name, "".join(lines)) for name, lines in files.items() if lines))


FORMATS = {
    "jsonl": Format("Corpus JSONL", "Gold classes, conjoins, sections and findings", ".jsonl", _gold(_write_jsonl)),
    "archive": Format(
        "Conjoin archive",
        "Everything: each label's history and author, keys, comments and the scheme",
        ".conjoin.zip",
        lambda corpus, out, store: write_archive(corpus, out),
    ),
    "xlsx": Format(
        "Findings, XLSX", "A row for each finding, gold or predicted", ".xlsx", _findings(findings.write_xlsx)
    ),
    "csv": Format("Findings, CSV", "The same rows", ".csv", _findings(findings.write_csv)),
    "pairs": Format("Sentence pairs", "Each split sentence with its simple sentences", "-pairs.jsonl", _write_pairs),
    "doccano": Format("doccano", "Gold classes", "-doccano.jsonl", _gold(doccano.write)),
    "label-studio": Format("Label Studio", "Gold classes", "-label-studio.json", _gold(label_studio.write)),
    "label-studio-config": Format(
        "Label Studio config",
        "The labelling set-up that the project needs",
        "-label-studio.xml",
        lambda corpus, out, store: label_studio.write_config(SignClass.objects.scheme(), out),
    ),
    "brat": Format(
        "brat",
        "Gold classes and conjoins",
        "-brat.zip",
        _gold(lambda documents, out: brat.write(documents, SignClass.objects.scheme(), out)),
    ),
    "inception": Format("INCEpTION", "Gold classes, as UIMA CAS JSON", "-inception.zip", _gold(inception.write)),
    "conllu": Format("CoNLL-U", "Tokens, with gold classes and conjoins", ".conllu", _gold(conll.write)),
    "timbl": Format("TiMBL", "The paper's features, by type of sign and split", "-timbl.zip", _write_timbl),
    "text": Format("Plain text", "A file for each vignette", "-texts.zip", _gold(_write_texts)),
}
