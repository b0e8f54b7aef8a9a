"""Deciding what an import will add, skip or refuse, before anything is stored."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from annotation.access import annotator_named
from annotation.formats.records import Record
from annotation.importing import default_split, store_documents
from annotation.models import SignClass
from vignettes.document import Document, digest
from vignettes.marking import BadInputError, check_classes
from vignettes.models import Corpus, Vignette

MAX_RECORDS = 200_000
OPENING = 80  # characters of each text that the preview shows


class Verdict(NamedTuple):
    place: str
    reason: str  # for a vignette that is added, its id


@dataclass
class Plan:
    added: list[Verdict] = field(default_factory=list)
    skipped: list[Verdict] = field(default_factory=list)
    refused: list[Verdict] = field(default_factory=list)
    openings: dict[str, str] = field(default_factory=dict)  # the first words of each added text, by id
    documents: dict[str | None, list[Document]] = field(default_factory=dict)  # by author; None for gold

    @property
    def labels(self) -> int:
        return sum(sign.label is not None for part in self.documents.values() for d in part for sign in d.signs)

    @property
    def authors(self) -> list[str]:
        return [author for author in self.documents if author]

    @property
    def is_predicted(self) -> bool:
        return any(document.model for part in self.documents.values() for document in part)

    @property
    def summary(self) -> str:
        counts = {"vignettes added": self.added, "skipped": self.skipped, "refused": self.refused}
        return ", ".join(f"{len(found):,} {name}" for name, found in counts.items()) + f"; {self.labels:,} labels read."

    def store(self, corpus: Corpus, progress: Callable[[float], None]) -> None:
        for author, documents in self.documents.items():
            store_documents(corpus, documents, annotator_named(author) if author else None, progress)


class _Known(NamedTuple):
    id: str
    split: str | None
    extra: dict[str, Any]


class _Planner:
    def __init__(self, corpus: Corpus | None, split_by: str | None) -> None:
        self.plan, self.split_by = Plan(), split_by
        self.classes = {name.lower(): name for name in SignClass.objects.values_list("name", flat=True)}
        self.digest_of: dict[str, str] = {}
        self.holders: dict[str, list[_Known]] = defaultdict(list)
        self.kept: dict[str | None, dict[str, Document]] = defaultdict(dict)
        stored = Vignette.objects.filter(corpus=corpus).values_list("source_id", "digest", "split", "extra")
        for id, text_digest, split, extra in stored.iterator() if corpus else ():
            self._know(id, text_digest, split, extra)

    def _know(self, id: str, text_digest: str, split: str | None, extra: dict[str, Any]) -> None:
        self.digest_of[id] = text_digest
        self.holders[text_digest].append(_Known(id, split, extra))

    def take(self, place: str, document: Document, author: str | None) -> None:
        check_classes(document, self.classes)
        if self.split_by and not document.split:
            document.split = default_split(digest(self._column(document, self.split_by)))
        text_digest = document.digest
        if twin := self._twin(document, text_digest):
            document.id = twin
            self._keep(document, author)
            labelled = any(sign.label for sign in document.signs)
            self.plan.skipped.append(
                Verdict(place, f"the same text as {twin}" + "; any new labels are added" * labelled)
            )
        else:
            document.id = document.id or self._new_id(text_digest)
            self._keep(document, author)
            self._know(document.id, text_digest, document.split, document.extra)
            self.plan.added.append(Verdict(place, document.id))
            self.plan.openings[document.id] = document.text[:OPENING]

    def _twin(self, document: Document, text_digest: str) -> str | None:
        """The id of the vignette that this already is. The same words about another patient are another vignette."""
        if document.id in self.digest_of:
            if self.digest_of[document.id] != text_digest:
                raise BadInputError(f"the id “{document.id}” already belongs to another text; give this one a new id")
            return document.id
        for known in self.holders[text_digest]:
            same_columns = all(known.extra.get(name, value) == value for name, value in document.extra.items())
            if same_columns and (document.split != "test" or known.split == "test"):
                return known.id
        return None

    def _new_id(self, text_digest: str) -> str:
        copies = len(self.holders[text_digest])
        return text_digest[:12] + f"-{copies + 1}" * bool(copies)

    def _keep(self, document: Document, author: str | None) -> None:
        """One author's records of one vignette are merged, unless they disagree."""
        first = self.kept[author].setdefault(document.id, document)
        pairs = [(ours, theirs) for ours, theirs in zip(first.signs, document.signs, strict=True) if theirs.label]
        if bool(first.model) != bool(document.model) or any(a.label not in (None, b.label) for a, b in pairs):
            raise BadInputError(f"the same text as {document.id}, but with other labels")
        if any(sentence.keyed for sentence in document.sentences) and first is not document:
            if any(sentence.keyed for sentence in first.sentences) and first.findings != document.findings:
                raise BadInputError(f"the same text as {document.id}, but with other findings")
            first.sentences, first.findings = document.sentences, document.findings
        for ours, theirs in pairs:
            ours.label, ours.left, ours.right = theirs.label, ours.left or theirs.left, ours.right or theirs.right

    @staticmethod
    def _column(document: Document, name: str) -> str:
        values = {key.lower(): value for key, value in document.extra.items()}
        if values.get(name.lower()) in (None, ""):
            raise BadInputError(f"it has no value in the column “{name}”, which is to decide the split")
        return str(values[name.lower()]).strip().lower()


def plan_import(
    records: Iterable[Record], corpus: Corpus | None, annotator: str | None = None, split_by: str | None = None
) -> Plan:
    """Labels become gold, or ``annotator``'s. If the files hold several people's labels, each keeps their own."""
    planner, taken = _Planner(corpus, split_by), list(islice(records, MAX_RECORDS + 1))
    if len(taken) > MAX_RECORDS:
        raise BadInputError(f"there are over {MAX_RECORDS:,} records; import them in parts")
    authors = {r.author for r in taken if r.author and r.document and any(sign.label for sign in r.document.signs)}
    for record in taken:
        try:
            if record.document:
                own = record.author if len(authors) > 1 and record.author in authors else None
                planner.take(record.place, record.document, (own and own[:150]) or annotator)
            else:
                verdicts = planner.plan.skipped if record.ignored else planner.plan.refused
                verdicts.append(Verdict(record.place, record.fault))
        except BadInputError as fault:
            planner.plan.refused.append(Verdict(record.place, str(fault)))
    planner.plan.documents = {author: list(documents.values()) for author, documents in planner.kept.items()}
    return planner.plan
