from annotation.models.classes import SignClass
from annotation.models.labels import (
    Batch,
    FindingKey,
    Label,
    Origin,
    Standing,
    Status,
    Suggestion,
    has_gold,
    has_gold_key,
)
from annotation.models.notes import Note
from annotation.models.team import Annotator, Assignment, Flag, Invitation, Membership, Role

__all__ = [
    "Annotator",
    "Assignment",
    "Batch",
    "FindingKey",
    "Flag",
    "Invitation",
    "Label",
    "Membership",
    "Note",
    "Origin",
    "Role",
    "SignClass",
    "Standing",
    "Status",
    "Suggestion",
    "has_gold",
    "has_gold_key",
]
