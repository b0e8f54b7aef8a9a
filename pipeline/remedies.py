"""What a reviewer can do about an error: mend the gold, or teach the gazetteer a term."""

from django.contrib.auth.models import User

from annotation.access import require
from annotation.curation.decisions import decide
from annotation.models import Role, SignClass, Standing
from pipeline.engine.paper.gazetteers import KINDS
from pipeline.gazetteers import add_term
from vignettes.document import Span
from vignettes.marking import BadInputError, checked_span
from vignettes.models import Sign, Vignette


def mend_gold(user: User, sign: Sign, name: str, left: Span | None, right: Span | None, seen: int | None) -> None:
    """Given no conjoins, the sign keeps those that it has, if the new class has the same sides as the old."""
    scheme, standing = SignClass.objects.scheme(), Standing.objects.filter(sign=sign).exclude(gold=None).first()
    if name not in scheme:
        raise BadInputError("choose a class")
    if standing and not (left or right) and scheme[str(standing.gold_id)].sides == scheme[name].sides:
        left, right = standing.conjoins
    decide(user, sign, name, left=left, right=right, seen=seen)


def may_lend_terms(vignette: Vignette) -> bool:
    return Vignette.objects.trainable().filter(pk=vignette.pk).exists()


def add_term_from(user: User, vignette: Vignette, span: Span, kind: str) -> str:
    """Add the words at this span to a gazetteer, and return them."""
    require(user, vignette.corpus_id, Role.REVIEWER)
    if not may_lend_terms(vignette):
        raise BadInputError("this text is in a test split, so a term from it would flatter the next model's scores")
    if kind not in KINDS:
        raise BadInputError("there is no such gazetteer")
    start, end = checked_span(span, vignette.text, "term")
    add_term(kind, vignette.text[start:end])
    return vignette.text[start:end]
