"""What BASIC and PATTERNS share: which sentences they read, and how chosen concepts become rows."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from vignettes.document import Concept, Document, Finding, Sentence, Span


def examination_sentences(document: Document) -> Iterator[Sentence]:
    return (sentence for sentence in document.sentences if sentence.section == "examination")


def findings_among(concepts: Sequence[Concept], first_only: bool) -> list[Concept]:
    findings = [concept for concept in concepts if concept.kind == "finding"]
    return findings[:1] if first_only else findings


def row_of(finding: Concept, related: Mapping[str, Concept | None], denied: bool) -> Finding:
    """A template has one qualifier, and a denied finding's is ``none``."""
    spans: dict[str, Span] = {kind: (concept.start, concept.end) for kind, concept in related.items() if concept}
    return Finding(
        (finding.start, finding.end),
        spans.get("technique"),
        spans.get("system"),
        spans.get("location"),
        [spans["qualifier"]] if "qualifier" in spans and not denied else [],
        "absent" if denied else "present",
    )


def merged(rows: Iterable[Finding]) -> list[Finding]:
    """The rows in text order, with those that come from the same words given once."""
    unique: dict[tuple[object, ...], Finding] = {}
    for row in rows:
        unique.setdefault((row.finding, row.technique, row.system, row.location, *row.qualifiers, row.polarity), row)
    return sorted(unique.values(), key=lambda row: row.finding)
