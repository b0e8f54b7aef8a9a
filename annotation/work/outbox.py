"""Applying the changes that a browser has queued. Any of them may arrive twice, and none may hold up the rest."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import Http404

from annotation.access import annotator_of, vignette_for
from annotation.labels import StaleLabelError
from annotation.models import Label, Role
from annotation.work.claims import claim, skip
from annotation.work.labelling import flag_sign, save_label, sign_to_label, undo_label, unflag_sign
from vignettes.marking import BadInputError

MAX_CHANGES = 100  # in one request

Change = Mapping[str, Any]


def owner_of(user: User) -> str:
    """The name of the user's outbox. Another site at the same address has other names, whatever its users' keys."""
    return f"{user.pk}-{user.date_joined:%Y%m%d%H%M%S}"


def apply_change(user: User, change: Change) -> dict[str, Any]:
    """Nothing if it is saved; or else why it was ``refused``, and what is ``current`` if that is the cause."""
    try:
        _apply(user, change)
    except StaleLabelError as stale:
        now = stale.current or Label()
        current = {"seen": now.pk, "label": now.sign_class_id, "left": now.conjoins[0], "right": now.conjoins[1]}
        return {"refused": "it was changed elsewhere", "current": current}
    except BadInputError as fault:
        return {"refused": str(fault)}
    except (Http404, PermissionDenied):
        return {"refused": "the vignette is gone, or you no longer work on its corpus"}
    return {}


def _apply(user: User, change: Change) -> None:
    kind = change.get("kind")
    if kind in ("skip", "unskip"):
        vignette = vignette_for(user, _value(change, "vignette", int), Role.ANNOTATOR)
        (skip if kind == "skip" else claim)(annotator_of(user), vignette)
        return
    sign = sign_to_label(user, _value(change, "sign", int))
    if kind == "label":
        save_label(
            user,
            sign,
            _value(change, "label", str),
            left=change.get("left"),
            right=change.get("right"),
            suggested=change.get("suggested"),
            request=_uuid(change, "id"),
            seen=_seen(change),
        )
    elif kind == "undo":
        undo_label(user, sign, _uuid(change, "undoes"), request=_uuid(change, "id"), seen=_seen(change))
    elif kind == "flag":
        flag_sign(user, sign, _value(change, "comment", str), _uuid(change, "id"))
    elif kind == "unflag":
        unflag_sign(user, sign)
    else:
        raise BadInputError("the change is of no known kind")


def _seen(change: Change) -> int | None:
    """A browser names the label that it last saw by its key, or by its request id if it sent that label itself."""
    seen = change.get("seen")
    if isinstance(seen, str):
        return Label.objects.filter(request=_uuid(change, "seen")).values_list("pk", flat=True).first()
    if seen is not None and _value(change, "seen", int) < 0:
        raise BadInputError("“seen” names no label")
    return seen


def _value(change: Change, name: str, kind: type) -> Any:
    if type(value := change.get(name)) is not kind:
        raise BadInputError(f"“{name}” is missing or of the wrong type")
    return value


def _uuid(change: Change, name: str) -> UUID:
    try:
        return UUID(_value(change, name, str))
    except ValueError:
        raise BadInputError(f"“{name}” must be a UUID") from None
