"""What a reviewer does to one sign: deciding it, taking that back, and closing its flags."""

from collections.abc import Collection

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from annotation.access import annotator_of, require
from annotation.labels import UNCHECKED, Entry, record, reversal
from annotation.models import Label, Origin, Role, SignClass
from vignettes.marking import checked_conjoins
from vignettes.models import Sign


@transaction.atomic
def decide(
    user: User,
    sign: Sign,
    sign_class: str | None,
    *,
    left: object = None,
    right: object = None,
    note: str = "",
    seen: int | None = UNCHECKED,
    flags: Collection[int] = (),
) -> Label:
    """Make this the gold, and close the flags with these keys. No class withdraws the decision.

    ``seen`` is the decision that the reviewer was shown; if another has come since, StaleLabelError is raised.
    """
    require(user, sign.vignette.corpus_id, Role.REVIEWER)
    before, after = checked_conjoins(sign.vignette.text, (sign.start, sign.end), left, right)
    definition = SignClass.objects.scheme().get(SignClass.objects.current_names().get(sign_class or "", ""))
    sides = definition.sides if definition else ()
    spans = (before if "left" in sides else None, after if "right" in sides else None)
    entry = Entry(sign.pk, sign_class, Origin.ADJUDICATED, *spans, note=note, seen=seen)
    [label] = record([entry], annotator_of(user), decisive=True)
    sign.flags.filter(pk__in=flags, resolved=None).update(resolved=label.created)
    return label


@transaction.atomic
def undo_decision(user: User, decision: Label) -> None:
    """Put back what stood before, and open again the flags that the decision closed."""
    require(user, decision.sign.vignette.corpus_id, Role.REVIEWER)
    record([reversal(decision)], annotator_of(user), decisive=True)
    decision.sign.flags.filter(resolved=decision.created).update(resolved=None)


def resolve_flags(user: User, sign: Sign, flags: Collection[int], *, resolved: bool = True) -> None:
    """Close these flags with no decision, or open them again."""
    require(user, sign.vignette.corpus_id, Role.REVIEWER)
    sign.flags.filter(pk__in=flags, resolved__isnull=resolved).update(resolved=timezone.now() if resolved else None)


def last_decision(sign: Sign) -> Label | None:
    """The last row in the sign's line of decisions, which may be a withdrawal."""
    return Label.objects.last_in_line().filter(sign=sign, decisive=True).first()
