"""Saving a person's key for a sentence. A reviewer's is the gold."""

from collections.abc import Mapping
from typing import Any, get_args

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from annotation.access import annotator_of, role_in
from annotation.keys import record_key
from annotation.models import FindingKey, Role
from vignettes.document import SECTIONS, SLOTS, Finding, Polarity, Sentence
from vignettes.jsonl import finding_from_dict
from vignettes.marking import BadInputError, checked_span
from vignettes.models import Vignette

MAX_ROWS = 200


def makes_gold(user: User, vignette: Vignette) -> bool:
    return role_in(user, vignette.corpus_id) >= Role.REVIEWER


def line_of(user: User, vignette: Vignette) -> QuerySet[FindingKey]:
    """The keys that the user's next one would replace, newest first."""
    keys = vignette.keys.order_by("-pk")
    return keys.filter(decisive=True) if makes_gold(user, vignette) else keys.filter(annotator__user=user)


@transaction.atomic
def save_key(user: User, vignette: Vignette, given: Mapping[str, Any]) -> FindingKey:
    """``given`` has the ``sentence``'s span, ``section``, ``complete``, ``rows``, and the key last ``seen`` there."""
    Vignette.objects.filter(pk=vignette.pk).revise()
    start, end = checked_span(given.get("sentence"), vignette.text, "sentence")
    if not vignette.sentences.filter(start=start, end=end).exists():
        raise BadInputError("the sentence breaks have changed; reload the page")
    newest = line_of(user, vignette).filter(start__lt=end, end__gt=start).values_list("pk", flat=True).first()
    if given.get("seen") != newest:
        raise BadInputError("this key was changed elsewhere; reload the page to see it")
    if given.get("section") not in SECTIONS:
        raise BadInputError("choose a section")
    sentence = Sentence(start, end, given["section"], keyed=given.get("complete") is True)
    rows = _checked_rows(given.get("rows"), vignette.text, sentence)
    return record_key(vignette, sentence, rows, annotator_of(user), decisive=makes_gold(user, vignette))


def _checked_rows(given: object, text: str, sentence: Sentence) -> list[Finding]:
    if not (isinstance(given, list) and len(given) <= MAX_ROWS and all(isinstance(row, dict) for row in given)):
        raise BadInputError(f"“rows” must be a list of at most {MAX_ROWS} objects")
    if given and sentence.section != "examination":
        raise BadInputError("only an examination sentence has rows; remove them, or change the section")
    if any(row.get("polarity") not in get_args(Polarity) for row in given):
        raise BadInputError("each row must be present, absent or uncertain")
    rows = [finding_from_dict(row, text, row["polarity"]) for row in given]
    for n, row in enumerate(rows):
        spans = [*filter(None, (getattr(row, slot) for slot in SLOTS)), *row.qualifiers, *row.heads.values()]
        if any(start < sentence.start or end > sentence.end for start, end in spans):
            raise BadInputError(f"row {n + 1} has words from outside its sentence")
        row.qualifiers = sorted(set(row.qualifiers))
        if row in rows[:n]:
            raise BadInputError(f"row {n + 1} repeats an earlier row")
    return rows
