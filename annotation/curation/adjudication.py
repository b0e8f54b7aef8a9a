"""What waits for a reviewer, and the choices that people's labels leave for each sign."""

import re
from collections import Counter
from typing import NamedTuple

from django.db.models import Q, QuerySet

from annotation.models import Flag, Label, SignClass, Standing, Status
from vignettes.document import Span
from vignettes.marking import BadInputError, checked_conjoins
from vignettes.models import Corpus, Sign

KINDS = {"all": "All", "classes": "Classes", "conjoins": "Conjoins", "flags": "Flags"}
_CHOICE = re.compile(r"([\w-]{1,20})(?::(\d{1,9})-(\d{1,9})|:)?(?::(\d{1,9})-(\d{1,9})|:)?", re.ASCII)


class Choice(NamedTuple):
    """A class with its conjoins. In forms and links it is written ``CLN:13-17:21-28``."""

    name: str
    left: Span | None = None
    right: Span | None = None

    def __str__(self) -> str:
        return ":".join([self.name, *(f"{span[0]}-{span[1]}" if span else "" for span in (self.left, self.right))])

    def covers(self, other: "Choice") -> bool:
        """Whether it says all that the other says."""
        return all(theirs in (None, ours) for ours, theirs in zip(self, other, strict=True))


def read_choice(written: str, sign: Sign) -> Choice:
    if not (match := _CHOICE.fullmatch(written)):
        raise BadInputError("choose a class")
    spans = [match[n] and (int(match[n]), int(match[n + 1])) for n in (2, 4)]
    return Choice(match[1], *checked_conjoins(sign.vignette.text, (sign.start, sign.end), *spans))


def waiting(corpora: QuerySet[Corpus]) -> dict[str, list[int]]:
    """The keys of the signs that wait, in the order of their texts, for each of KINDS."""
    reasons = {
        "classes": Standing.objects.filter(status=Status.CONFLICT),
        "conjoins": Standing.objects.filter(conjoins_disputed=True),
        "flags": Flag.objects.filter(resolved=None),
    }
    mine = Q(sign__vignette__corpus__in=corpora)
    signs = {kind: sorted(set(rows.filter(mine).values_list("sign", flat=True))) for kind, rows in reasons.items()}
    return {"all": sorted(set().union(*signs.values()))} | signs


def choices_for(sign: Sign) -> list[tuple[Choice, int]]:
    """Each different label, with the number of annotators behind it. Their order tells nothing of who gave them."""
    names = SignClass.objects.current_names()
    given: Counter[Choice] = Counter()
    for label in Label.objects.current().filter(sign=sign):
        given[Choice(names[label.sign_class_id or ""], *label.conjoins)] += not label.decisive
    fullest = [choice for choice in given if not any(other != choice and other.covers(choice) for other in given)]
    counted = [(choice, sum(n for other, n in given.items() if choice.covers(other))) for choice in fullest]
    return sorted(counted, key=lambda pair: (-pair[1], str(pair[0])))


def conjoin_named(words: str, sign: Sign, side: str, was: Span | None = None) -> Span | None:
    """The span of these words on that side of the sign: the one it had, or else the nearest."""
    text = sign.vignette.text
    if not words.split():
        return None
    if was and text[was[0] : was[1]].split() == words.split():
        return was
    pattern = re.compile(r"(?<!\w)" + r"\s+".join(map(re.escape, words.split())) + r"(?!\w)")
    found = list(pattern.finditer(text, 0, sign.start) if side == "left" else pattern.finditer(text, sign.end))
    if not found:
        raise BadInputError(f"the {side} conjoin must be words that stand together on the {side} of the sign")
    return found[-1 if side == "left" else 0].span()
