"""PATTERNS: ordered rules over the original sentence relate each finding to its other concepts.

As in the paper, the rules know nothing of coordination.
"""

import re
from collections.abc import Iterator, Sequence

from pipeline.engine import english
from pipeline.engine.paper.templates import examination_sentences, findings_among, merged, row_of
from vignettes.document import Concept, Document, Finding, Sentence
from vignettes.tokens import tokenize

# The first rule that applies fills the slot. "_" is the concept sought, FINDING the row's own finding, another
# word in capitals any concept of that kind, "..." any words, "a|b" either, and a final "?" makes a part optional.
RULES = {
    "location": (  # the paper's eight; a side is part of our locations, so the sixth's qualifier is optional
        "TECHNIQUE at|over the _",
        "TECHNIQUE of the _",
        "_ SYSTEM is FINDING",
        "FINDING ... of|at|over the _",
        "_ TECHNIQUE is|are FINDING",
        "FINDING in the QUALIFIER? _",
        "_ is FINDING",
        "_ FINDING",
    ),
    "technique": (
        "FINDING to|on|with|upon the? _",
        "_ is|are|was|were QUALIFIER? FINDING",
        "_ shows|reveals|discloses|demonstrates|showed|revealed ... FINDING",
        "_ of ... FINDING",
        "on|upon SYSTEM? _ ... FINDING",
        "_ is|was|does|: ... FINDING",
        "FINDING ... to|on|with|upon SYSTEM? _",
    ),
    "system": (
        "_ is|are|was|were|appears|appear|: not? QUALIFIER? FINDING",
        "FINDING _",
        "TECHNIQUE of the|his|her? _ ... FINDING",
        "_ TECHNIQUE ... FINDING",
        "_ is|are|was|were|: ... FINDING",
    ),
    "qualifier": (
        "_ ,? QUALIFIER? ,? QUALIFIER? LOCATION? FINDING",
        "FINDING _",
        "FINDING SYSTEM|LOCATION _",
        "FINDING to|on|in|at|over the? TECHNIQUE|LOCATION _",
    ),
}
DENIAL = "no QUALIFIER? QUALIFIER? LOCATION? FINDING"

# A sentence is matched as a string of its words, with "<kind:number>" for a concept and "<*>" for the row's finding.
_SPECIAL = {"FINDING": r"<\*> ", "...": r"(?:\S+ )*?"}


def _compiled(rule: str, sought: str = "") -> re.Pattern[str]:
    special = _SPECIAL | {"_": rf"<{sought}:(\d+)> "}
    return re.compile(r"(?<!\S)" + "".join(special.get(part) or _choice(part) for part in rule.split()))


def _choice(part: str) -> str:
    options = (rf"<{o.lower()}:\d+>" if o.isupper() else re.escape(o) for o in part.removesuffix("?").split("|"))
    return f"(?:(?:{'|'.join(options)}) )" + ("?" if part.endswith("?") else "")


_RULES = {slot: [_compiled(rule, slot) for rule in rules] for slot, rules in RULES.items()}
_DENIAL = _compiled(DENIAL)
_WINDOW = 60  # words either side of a finding that the rules see, which keeps a very long sentence cheap


def extract(document: Document, first_finding: bool = False) -> None:
    """Set the document's findings from its concepts and sections."""
    document.findings = merged(
        row for sentence in examination_sentences(document) for row in _rows(document, sentence, first_finding)
    )


def _rows(document: Document, sentence: Sentence, first_finding: bool) -> Iterator[Finding]:
    items = _items(document, sentence)
    starts = list(items)
    words = list(items.values())
    for finding in findings_among(sentence.concepts, first_finding):
        at = starts.index(finding.start)
        line = " ".join([*words[max(0, at - _WINDOW) : at], "<*>", *words[at + 1 : at + 1 + _WINDOW], ""])
        related = {slot: _first_match(rules, line, sentence.concepts) for slot, rules in _RULES.items()}
        yield row_of(finding, related, denied=bool(_DENIAL.search(line)))


def _items(document: Document, sentence: Sentence) -> dict[int, str]:
    """The sentence's concepts and other words by where they start, in order."""
    inside = {at for concept in sentence.concepts for at in range(concept.start, concept.end)}
    items = {t.start: english.plain(t.text) for t in tokenize(document, sentence) if t.start not in inside}
    items |= {concept.start: f"<{concept.kind}:{n}>" for n, concept in enumerate(sentence.concepts)}
    return dict(sorted(items.items()))


def _first_match(rules: Sequence[re.Pattern[str]], line: str, concepts: Sequence[Concept]) -> Concept | None:
    return next((concepts[int(match[1])] for rule in rules if (match := rule.search(line))), None)
