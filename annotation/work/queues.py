"""The orders in which a person can be given a corpus's work."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, QuerySet

from annotation.models import Annotator, Assignment, Flag, Label, Suggestion
from annotation.work.claims import claim, close_finished, needing, unlabelled_by
from vignettes.document import SIGN_TYPES
from vignettes.marking import BadInputError
from vignettes.models import Sign, Vignette
from vignettes.prepared import prepared

QUEUES = {"order": "In order", "uncertain": "Least certain first", "flagged": "Flagged", "skipped": "Skipped"} | {
    sign_type: f"Only “{sign_type}”" for sign_type in SIGN_TYPES
}
UNSURE = 0.8  # a vignette that is opened for its least certain sign is asked about every sign below this as well


@prepared
def _due_in_order(annotator: int, vignette: int) -> QuerySet:
    return unlabelled_by(annotator).filter(vignette=vignette).order_by("start").values_list("pk")


@dataclass(frozen=True)
class Queue:
    name: str
    annotator: Annotator
    corpus_id: int
    reviews: bool = False  # a reviewer is shown everyone's flags

    def __post_init__(self) -> None:
        if self.name not in QUEUES:
            raise BadInputError(f"there is no such queue; use one of {', '.join(QUEUES)}")

    def flags(self) -> QuerySet[Flag]:
        unresolved = Flag.objects.filter(resolved=None)
        return unresolved if self.reviews else unresolved.filter(annotator=self.annotator)

    def due_in(self, vignette: Vignette) -> list[int]:
        """The keys of the vignette's signs that this queue stops at, in the order that it takes them."""
        if self.name == "flagged":
            signs = Sign.objects.filter(pk__in=self.flags().values("sign"))
        elif self.name == "order":
            return [pk for (pk,) in _due_in_order(self.annotator.pk, vignette.pk)]
        else:
            signs = self._of_type(unlabelled_by(self.annotator))
        signs = signs.filter(vignette=vignette)
        if self.name != "uncertain" or vignette.is_blind:
            return list(signs.order_by("start").values_list("pk", flat=True))
        ranked = signs.exclude(suggestion=None).order_by("suggestion__confidence", "start")
        rows = enumerate(ranked.values_list("pk", "suggestion__confidence"))
        return [pk for n, (pk, confidence) in rows if n == 0 or confidence < UNSURE]

    def next_vignette(self, after: int = 0, held: Collection[int] = ()) -> Vignette | None:
        """Claim the vignette that follows the one with the key ``after``, leaving out those already ``held``."""
        close_finished(self.annotator)
        passed = list(held)
        while key := next((key for keys in self._candidates(after, passed) for key in keys[:1]), None):
            vignette = Vignette.objects.select_related("corpus").filter(pk=key).first()
            if vignette and (self.name == "flagged" or claim(self.annotator, vignette)):
                return vignette
            passed.append(key)  # someone else was quicker
        return None

    def _candidates(self, after: int, held: Collection[int]) -> Iterator[QuerySet]:
        """Lists of vignettes' keys. Starting from ``after`` spares a search through all that is finished."""
        vignettes = Vignette.objects.filter(corpus=self.corpus_id).exclude(pk__in=held)
        keys = vignettes.order_by("pk").values_list("pk", flat=True)
        assigned = Assignment.objects.filter(annotator=self.annotator)
        if self.name == "flagged":
            yield keys.filter(pk__gt=after, pk__in=self.flags().values("sign__vignette"))
            return
        signs = self._of_type(needing(self.annotator, self.corpus_id))
        skipped = assigned.filter(state=Assignment.State.SKIPPED).values("vignette")
        if self.name == "skipped":
            yield keys.filter(Exists(signs.filter(vignette=OuterRef("pk"))), pk__gt=after, pk__in=skipped)
            return
        signs = signs.exclude(vignette__in=skipped)
        if self.name == "uncertain":
            # Choosing test labels by the model's doubts would bias every score on them.
            in_training = vignettes.filter(pk=OuterRef("vignette"), split="train")
            due = Suggestion.objects.filter(Exists(signs.filter(Exists(in_training), pk=OuterRef("sign"))))
            yield due.order_by("confidence").values_list("sign__vignette", flat=True)
            return
        keys = keys.filter(Exists(signs.filter(vignette=OuterRef("pk"))))
        withdrawn = Label.objects.last_in_line().filter(annotator=self.annotator, sign_class=None, decisive=False)
        yield keys.filter(pk__in=assigned.filter(state=Assignment.State.OPEN).values("vignette"))
        yield keys.filter(pk__in=withdrawn.values("sign__vignette"))
        yield keys.filter(pk__gt=after)
        if after:
            yield keys.filter(pk__lte=after)

    def _of_type(self, signs: QuerySet[Sign]) -> QuerySet[Sign]:
        return signs.filter(type=self.name) if self.name in SIGN_TYPES else signs
