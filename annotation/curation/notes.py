"""Leaving and removing notes on errors."""

from django.contrib.auth.models import User

from annotation.access import annotator_of, require
from annotation.models import Note, Role
from annotation.models.notes import MAX_CATEGORY, REWRITE, SUBJECTS
from annotation.work.labelling import MAX_COMMENT
from vignettes.document import Span
from vignettes.marking import BadInputError, checked_span
from vignettes.models import Vignette

# The causes that the paper's section 5.3 found. A team may type any other.
CATEGORIES = ("missing term", "ambiguous adjective", "too few examples", "wrong section", "the key is wrong")


def add_note(
    user: User, vignette: Vignette, span: Span, subject: str, *, category: str = "", text: str = "", rewrite: str = ""
) -> Note:
    """With the subject REWRITE, this marks ``rewrite`` as wrong. The same note sent twice is stored once."""
    require(user, vignette.corpus_id, Role.REVIEWER)
    start, end = checked_span(span, vignette.text, "note's place")
    category, rewrite = " ".join(category.lower().split()), " ".join(rewrite.split())
    if len(category) > MAX_CATEGORY or len(text) > MAX_COMMENT:
        raise BadInputError(f"a category has up to {MAX_CATEGORY} characters, and a note up to {MAX_COMMENT:,}")
    if subject not in SUBJECTS or (subject == REWRITE) != bool(rewrite):
        raise BadInputError("a note is about a class, conjoins, a slot or one simple sentence")
    if not (category or text or rewrite):
        raise BadInputError("give a category, a note or both")
    said = {"start": start, "end": end, "subject": subject, "category": category, "text": text, "rewrite": rewrite}
    notes, author = vignette.notes, annotator_of(user)
    return notes.filter(annotator=author, **said).first() or notes.create(annotator=author, **said)


def remove_note(user: User, note: Note) -> None:
    """Its author may, and the corpus's admins."""
    require(user, note.vignette.corpus_id, Role.REVIEWER if note.annotator.user_id == user.pk else Role.ADMIN)
    note.delete()
