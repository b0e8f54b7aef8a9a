"""What follows from one person's labels, for the sentences that they are looking at."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from django.contrib.auth.models import User

from annotation.documents import own_documents
from annotation.examples import examples_at, near
from annotation.models import Annotator, Label, Standing, Suggestion
from pipeline.engine import contextual
from pipeline.engine.analysis import DEFAULT, KEY, analyze
from pipeline.store import STORE
from pipeline.versions import live_model, with_current_classes
from vignettes.document import Document, Span
from vignettes.marking import BadInputError
from vignettes.models import Vignette

NEIGHBOURS = 3


def _around(vignette: Vignette, annotator: Annotator, offsets: Collection[int]) -> Document:
    """With only the signs of the sentences at these offsets, so that a long text costs little more than a short."""
    [document] = own_documents([vignette], annotator)
    starts = {document.sentence_at(offset).start for offset in offsets}
    document.signs = [sign for sign in document.signs if document.sentence_at(sign.start).start in starts]
    return document


def previewed(vignette: Vignette, annotator: Annotator, offsets: Collection[int]) -> Document:
    """The model fills in around their labels, unless the work is blind. Only those sentences are to be read."""
    document, model = _around(vignette, annotator, offsets), with_current_classes(live_model())
    [analysed] = analyze([document], model, KEY if vignette.is_blind else DEFAULT, STORE, keep_labels=True)
    return analysed


def conjoins_by_class(
    vignette: Vignette, annotator: Annotator, start: int, names: Sequence[str]
) -> dict[str, dict[str, Span | None]]:
    """The conjoins that the sign would have under each class, given their labels on the rest of its sentence."""
    document, model = _around(vignette, annotator, [start]), with_current_classes(live_model())
    given, encoded = document.signs, contextual.encode([document], STORE)
    if start not in {sign.start for sign in given} or not set(names) <= set(model.scheme):
        raise BadInputError("there is no such sign or class")
    found: dict[str, dict[str, Span | None]] = {}
    for name in set(names):
        document.signs = [replace(sign) for sign in given]
        [sign] = [sign for sign in document.signs if sign.start == start]
        sign.label, sign.left, sign.right = name, None, None
        contextual.classify([document], encoded, model.context, model.scheme)
        found[name] = {"left": sign.left, "right": sign.right}
    return found


def labelled_like(user: User, vignette: Vignette, start: int) -> list[Standing | Label]:
    """The sign's nearest neighbours in the model's memory that the user may see: as gold, or else as their own."""
    rows = Suggestion.objects.filter(sign__vignette=vignette, sign__start=start).values_list("neighbours", flat=True)
    places = [(digest, at) for row in rows for digest, at, *_ in row if digest != vignette.digest]
    if vignette.is_blind or not places:
        return []
    own = Label.objects.votes().filter(near(places), annotator__user=user).select_related("sign__vignette")
    by_place = {(each.sign.vignette.digest, each.sign.start): each for each in own} | examples_at(user, places)
    return [by_place[place] for place in places if place in by_place][:NEIGHBOURS]
