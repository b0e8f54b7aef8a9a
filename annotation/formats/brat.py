"""brat's standoff files. A sign is an entity of its class, with Left and Right relations to Conjoin entities."""

import re
from collections.abc import Iterable, Iterator
from typing import IO

from annotation.formats.records import with_file_names, write_zip
from vignettes.document import Document, Span
from vignettes.marking import BadInputError, checked_span, label_sign, located

CONJOIN = "Conjoin"
SIDES = ("Left", "Right")

_ENTITY = re.compile(r"(T\w+)\t(\S+) (\d{1,9}) (?:[\d ;]+ )?(\d{1,9})\t(.*)")
_RELATION = re.compile(r"R\w+\t(Left|Right) Arg1:(T\w+) Arg2:(T\w+)\s*")
_FRAGMENT = re.compile(r"\S(?:[^\r\n]*\S)?")


def add_labels(document: Document, standoff: str) -> Document:
    entities: dict[str, tuple[str, Span, int]] = {}
    links: dict[tuple[str, str], str] = {}
    for number, line in enumerate(standoff.replace("\r\n", "\n").split("\n"), 1):
        with located(f"line {number} of its .ann file"):
            if entity := _ENTITY.fullmatch(line):
                start, end = span = checked_span([int(entity[3]), int(entity[4])], document.text, "span")
                if document.text[start:end].split() != entity[5].split():
                    raise BadInputError(f"the span {start}–{end} does not hold the words that the line gives for it")
                entities[entity[1]] = entity[2], span, number
            elif relation := _RELATION.fullmatch(line):
                links[relation[2], relation[1]] = relation[3]
            elif line.strip() and not line.startswith("#"):
                raise BadInputError("only entities on signs, and their Left and Right conjoins, are read")
    if {name for (sign, _), conjoin in links.items() for name in (sign, conjoin)} - set(entities):
        raise BadInputError("a relation in its .ann file names an entity that is not there")
    for name, (label, span, number) in entities.items():
        if label != CONJOIN:
            with located(f"line {number} of its .ann file"):
                left, right = (entities[links[name, side]][1] if (name, side) in links else None for side in SIDES)
                label_sign(document, span, label, left, right)
    return document


def write(documents: Iterable[Document], classes: Iterable[str], out: IO[bytes]) -> None:
    def files() -> Iterator[tuple[str, str]]:
        entities = "\n".join([*classes, CONJOIN])
        relations = "\n".join(f"{side}\tArg1:<ENTITY>, Arg2:{CONJOIN}" for side in SIDES)
        overlap = "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>"
        yield (
            "annotation.conf",
            f"[entities]\n{entities}\n[relations]\n{relations}\n{overlap}\n[events]\n[attributes]\n",
        )
        for name, document in with_file_names(documents):
            yield f"{name}.txt", document.text
            yield f"{name}.ann", _standoff(document)

    write_zip(out, files())


def _standoff(document: Document) -> str:
    entities: dict[tuple[str, Span], str] = {}

    def entity(label: str, span: Span) -> str:
        return entities.setdefault((label, span), f"T{len(entities) + 1}")

    relations = []
    for sign in document.signs:
        if sign.label:
            name = entity(sign.label, (sign.start, sign.end))
            sides = zip(SIDES, (sign.left, sign.right), strict=True)
            relations += [f"{side} Arg1:{name} Arg2:{entity(CONJOIN, span)}" for side, span in sides if span]
    lines = [f"{name}\t{label} {_fragments(document.text, span)}" for (label, span), name in entities.items()]
    return "".join(f"{line}\n" for line in [*lines, *(f"R{n}\t{link}" for n, link in enumerate(relations, 1))])


def _fragments(text: str, span: Span) -> str:
    """A span may not hold a line end, so one that does is given in pieces."""
    pieces = list(_FRAGMENT.finditer(text, *span))
    return ";".join(f"{piece.start()} {piece.end()}" for piece in pieces) + "\t" + " ".join(p[0] for p in pieces)
