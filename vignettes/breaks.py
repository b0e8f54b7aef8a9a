"""Mending a wrong sentence break. Labels and keys point into the text, so none of them moves."""

from django.db import transaction

from vignettes.marking import BadInputError
from vignettes.models import Sentence, Vignette
from vignettes.segment import MAX_SENTENCE, trimmed
from vignettes.tokens import tokens_of


@transaction.atomic
def mend_break(vignette: Vignette, at: int, *, wanted: bool) -> None:
    """Make a sentence start with the word at this offset, or join the one that starts there to the one before."""
    Vignette.objects.filter(pk=vignette.pk).revise()
    nearest = list(vignette.sentences.filter(start__lte=at).order_by("-start")[:2])
    if not nearest or at not in {word.start for word in tokens_of(vignette.text, nearest[0].start, nearest[0].end)}:
        raise BadInputError("a sentence can only start at a word")
    if wanted and at != nearest[0].start:
        _split(vignette, nearest[0], at)
    elif not wanted and at == nearest[0].start:
        if len(nearest) < 2:
            raise BadInputError("there is no sentence before the first")
        _join(nearest[1], nearest[0])


def _split(vignette: Vignette, sentence: Sentence, at: int) -> None:
    if vignette.signs.filter(start__lt=at, end__gt=at).exists():
        raise BadInputError("a break there would cut a sign in two")
    Sentence.objects.create(vignette=vignette, start=at, end=sentence.end)
    sentence.end = (trimmed(vignette.text, sentence.start, at) or (at, at))[1]
    sentence.save(update_fields=["end"])


def _join(first: Sentence, second: Sentence) -> None:
    if (length := second.end - first.start) > MAX_SENTENCE:
        raise BadInputError(f"the joined sentence would have {length:,} characters; the limit is {MAX_SENTENCE:,}")
    first.end = second.end
    first.save(update_fields=["end"])
    second.delete()
