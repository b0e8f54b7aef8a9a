"""The paper's features of a sign (section 3.2.1), read from its sentence's tags and concepts.

The paper lists groups of features, not the features themselves; each of ours names its group. Values are strings
with no blanks in them, so a row can go straight into a TiMBL file.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from pipeline.engine.english import FINITE_TAGS
from vignettes.document import Document, Sentence, Sign

ABSENT = "--"
REACH = 12  # words searched for the edge of a phrase, and the largest distance or position that is told apart

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_KINDS = {
    **dict.fromkeys(("NN", "NNS", "NNP", "NNPS"), "noun"),
    **dict.fromkeys(("JJ", "JJR", "JJS"), "adjective"),
    **dict.fromkeys(("RB", "RBR", "RBS"), "adverb"),
    **dict.fromkeys(FINITE_TAGS, "finite"),
    **dict.fromkeys(("PRP", "PRP$"), "pronoun"),
}
_NOMINAL = {"noun", "adjective", "CD", "VBN", "VBG", "POS", "AFX", "FW"}  # may stand between a determiner and its noun
_LINKS = {",", "CC"}


class Context:
    """A sentence, indexed so that each feature of each of its signs takes about constant time."""

    def __init__(self, document: Document, sentence: Sentence, number: int) -> None:
        self.number = number
        self.concepts = sentence.concepts
        self.signs = document.signs_in(sentence)
        self.words = [_NUMBER.sub("0", token.text.lower())[:40] for token in sentence.tokens]
        self.tags = [token.tag or ABSENT for token in sentence.tokens]
        self.kinds = [_KINDS.get(tag, tag) for tag in self.tags]
        starts, ends = [t.start for t in sentence.tokens], [t.end for t in sentence.tokens]
        # The indexes of the word before and the word after each sign.
        self.sides = [(bisect_right(ends, sign.start) - 1, bisect_left(starts, sign.end)) for sign in self.signs]
        # Where each word, tag, kind of tag and pair of kinds stands.
        self.places: dict[str, list[int]] = defaultdict(list)
        for n, (word, tag, kind) in enumerate(zip(self.words, self.tags, self.kinds, strict=True)):
            for mark in {f"'{word}'", tag, kind, f"{kind} {_at(self.kinds, n + 1)}"}:
                self.places[mark].append(n)


class Site:
    """One sign in its sentence."""

    def __init__(self, context: Context, index: int) -> None:
        self.context, self.index = context, index
        self.sign = context.signs[index]
        self.left, self.right = context.sides[index]

    def word(self, at: int | None) -> str:
        return _at(self.context.words, at)

    def tag(self, at: int | None) -> str:
        return _at(self.context.tags, at)

    def beside(self, offset: int) -> int:
        """The index of the word that many before (if negative) or after the sign."""
        return self.left + offset + 1 if offset < 0 else self.right + offset - 1

    def count(self, mark: str) -> tuple[int, int]:
        """How often the mark comes before the sign, and how often after it."""
        places = self.context.places[mark]
        return bisect_right(places, self.left), len(places) - bisect_left(places, self.right)

    def last(self, mark: str) -> int | None:
        return self.context.places[mark][before - 1] if (before := self.count(mark)[0]) else None

    def next(self, mark: str) -> int | None:
        return self.context.places[mark][-after] if (after := self.count(mark)[1]) else None

    def precedes(self, *marks: str) -> bool:
        return any(self.count(mark)[0] for mark in marks)

    def around(self, *marks: str) -> bool:
        return self.precedes(*marks) and any(self.count(mark)[1] for mark in marks)

    def other_sign(self, step: int) -> str:
        n = self.index + step
        return self.context.signs[n].type if 0 <= n < len(self.context.signs) else ABSENT

    def tag_by_other_sign(self, step: int, side: int) -> str:
        n = self.index + step
        return self.tag(self.context.sides[n][side]) if 0 <= n < len(self.context.signs) else ABSENT

    def concept(self, step: int) -> str:
        """The kind of the closest concept before (-1) or after (0) the sign."""
        n = bisect_left(self.context.concepts, self.sign.start, key=lambda concept: concept.start) + step
        return self.context.concepts[n].kind if 0 <= n < len(self.context.concepts) else ABSENT

    def edge(self, step: int, inside: set[str]) -> int:
        """The first word, going left (-1) or right (1) from the sign, whose kind of tag is not one of these."""
        at = self.beside(step)
        while abs(at - self.left) < 2 * REACH and _at(self.context.kinds, at) in inside:
            at += step
        return at

    def shape(self, start: int, end: int) -> str:
        """The first few kinds of tag in a stretch, with repeats left out."""
        kinds = [kind for kind, _ in groupby(self.context.kinds[max(start, 0) : end])]
        return "+".join(kinds[:4]) or ABSENT

    def verb_before_next_sign(self) -> str:
        """The tag of a finite verb that follows the sign, with no other sign or subordinate clause in between."""
        verb, sides = self.next("finite"), self.context.sides
        limits = [self.next(mark) for mark in ("WDT", "WP", "WRB", "'that'")]
        limits += [sides[self.index + 1][1]] if self.index + 1 < len(sides) else []
        if verb is None or any(limit is not None and limit <= verb for limit in limits):
            return ABSENT
        return "next" if verb == self.right else "later"

    def distance_to_determiner(self) -> int:
        following = self.next("DT")
        return min(following - self.right + 1, REACH) if following is not None and self.precedes("DT") else 0


def _at(values: list[str], at: int | None) -> str:
    return values[at] if at is not None and 0 <= at < len(values) else ABSENT


class Feature(NamedTuple):
    group: str
    name: str
    value: Callable[[Site], object]
    numeric: bool = False


def _window(offset: int) -> list[Feature]:
    return [
        Feature("3.a", f"tag {offset:+}", lambda s: s.tag(s.beside(offset))),
        Feature("3.a", f"word {offset:+}", lambda s: s.word(s.beside(offset))),
    ]


def _around(group: str, *marks: str) -> Feature:
    return Feature(group, f"{' or '.join(marks)} on both sides", lambda s: s.around(*marks))


def _precedes(group: str, *marks: str) -> Feature:
    return Feature(group, f"{' or '.join(marks)} before", lambda s: s.precedes(*marks))


def _touching(group: str, tag: str) -> Feature:
    return Feature(group, f"{tag} next to both sides", lambda s: s.tag(s.left) == s.tag(s.right) == tag)


# Unweighted TRIBL2, which Table 5 gives to comma-and, matches features in this order: the telling ones come first.
FEATURES = (
    Feature("3.a", "finite verb after", Site.verb_before_next_sign),
    Feature("3.e", "previous sign", lambda s: s.other_sign(-1)),
    Feature("6.a", "tags before and after", lambda s: f"{s.tag(s.left)}+{s.tag(s.right)}"),
    Feature("3.a", "tag before the list", lambda s: s.tag(s.edge(-1, _NOMINAL | _LINKS))),
    Feature("3.a", "word before the list", lambda s: s.word(s.edge(-1, _NOMINAL | _LINKS))),
    Feature("3.a", "tags of the phrase before", lambda s: s.shape(s.edge(-1, _NOMINAL), s.left + 1)),
    Feature("3.a", "tags of the phrase after", lambda s: s.shape(s.right, s.edge(1, _NOMINAL) + 1)),
    Feature("3.a", "length of the phrase before", lambda s: min(s.left - s.edge(-1, _NOMINAL), 3), numeric=True),
    Feature("3.a", "length of the phrase after", lambda s: min(s.edge(1, _NOMINAL) - s.right, 3), numeric=True),
    *(feature for offset in (1, -1, 2, -2, 3, -3) for feature in _window(offset)),
    Feature("3.a", "first tag", lambda s: s.tag(0)),
    Feature("3.a", "first word", lambda s: s.word(0)),
    Feature("3.a", "tag of the last finite verb", lambda s: s.tag(s.last("finite"))),
    Feature("3.a", "last finite verb", lambda s: s.word(s.last("finite"))),
    Feature("1", "form", lambda s: "_".join(s.context.words[s.left + 1 : s.right]) or ABSENT),
    Feature("2", "sentence number", lambda s: min(s.context.number, REACH), numeric=True),
    Feature("2", "word number", lambda s: min(s.left + 1, 2 * REACH), numeric=True),
    Feature("3.b", "concept before", lambda s: s.concept(-1)),
    Feature("3.b", "concept after", lambda s: s.concept(0)),
    Feature("3.c", "determiners before", lambda s: s.count("DT")[0], numeric=True),
    Feature("3.c", "determiners after", lambda s: s.count("DT")[1], numeric=True),
    Feature("3.d", "distance to the next determiner", Site.distance_to_determiner, numeric=True),
    Feature("3.e", "next sign", lambda s: s.other_sign(1)),
    Feature("3.e", "tag before the previous sign", lambda s: s.tag_by_other_sign(-1, 0)),
    Feature("3.e", "tag after the previous sign", lambda s: s.tag_by_other_sign(-1, 1)),
    Feature("3.e", "tag before the next sign", lambda s: s.tag_by_other_sign(1, 0)),
    Feature("3.e", "tag after the next sign", lambda s: s.tag_by_other_sign(1, 1)),
    *(_around("4.a", mark) for mark in ("VBD", "VBN", "VBZ", "DT", "CD", "JJ", "pronoun", "NN", "NNS")),
    _precedes("4.b", "adverb"),
    _around("4.c.i", "adjective", "VBN"),
    _around("4.c.ii", "NN", "NNS"),
    _around("4.c.ii", "noun"),
    _touching("4.d.i", "DT"),
    _touching("4.d.ii", "CD"),
    *(_precedes("4.e", word) for word in ("'no'", "'not'", "'either'")),
    _precedes("4.f", "adverb", "IN"),
    _around("4.g.i", "adjective IN"),
    _around("4.g.ii", "noun adverb"),
    _around("4.g.iii", "CD IN"),
    _around("4.g.iv", "noun IN"),
    Feature("5", "sides with 'history'", lambda s: sum(map(bool, s.count("'history'")))),
    Feature("6.b", "concepts before and after", lambda s: f"{s.concept(-1)}+{s.concept(0)}"),
)
NUMERIC = tuple(n for n, feature in enumerate(FEATURES) if feature.numeric)


def rows_of(document: Document) -> Iterator[tuple[Sign, list[str]]]:
    """Each sign of a tagged document, with its values in the order of ``FEATURES``."""
    for number, sentence in enumerate(document.sentences):
        if document.signs_in(sentence):
            context = Context(document, sentence, number)
            for index, sign in enumerate(context.signs):
                site = Site(context, index)
                yield sign, [str(feature.value(site)) for feature in FEATURES]


def timbl_lines(documents: Iterable[Document], sign_type: str | None = None) -> Iterator[str]:
    """A line in TiMBL's column format for each labelled sign (of one type, if given), with the class last."""
    for document in documents:
        for sign, row in rows_of(document):
            if sign.label and sign_type in (None, sign.type):
                yield " ".join([*row, "_".join(sign.label.split())]) + "\n"
