"""Filtering, counting and listing stored errors. Only the live model's are ever read."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from django import forms
from django.contrib.auth.models import User
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Sum
from django.http import QueryDict

from annotation.examples import examples_at
from annotation.models import Note, SignClass, Standing
from annotation.models.notes import REWRITE
from pipeline.engine.analysis import DEFAULT, SYSTEMS, System
from pipeline.engine.evaluation.differences import ROW_PARTS
from pipeline.engine.tracing import KINDS, STAGES
from pipeline.filters import CorpusFilter, any_of, system_field
from pipeline.models import Error, ErrorSet, RightSigns
from pipeline.models.errors import ErrorQuerySet
from pipeline.tracing import live_name
from vignettes.document import SIGN_TYPES

NO_CLASS = "-"  # what a filter calls the class of a sign that was given none
SLOT = "slot"


class Confusion(NamedTuple):
    gold: str
    given: str
    signs: int
    slots: int


class ScopeFilter(CorpusFilter):
    """Which system, on which texts."""

    system = system_field("System")
    texts = forms.ChoiceField(choices=[("", "All"), ("unseen", "Not seen in training")], required=False)
    type = forms.ChoiceField(label="Sign", choices=any_of(SIGN_TYPES), required=False)
    field_order = ["system"]

    @property
    def chosen_system(self) -> System:
        return SYSTEMS.get(self.data.get("system", ""), DEFAULT)

    @cached_property
    def sets(self) -> list[ErrorSet]:
        found = ErrorSet.objects.filter(system=str(self.chosen_system), model=live_name(), corpus__in=self.corpora())
        if split := self.chosen("split"):
            found = found.filter(split=split)
        return list(found.filter(seen_in_training=False) if self.chosen("texts") else found)

    def _scope(self) -> Q:
        return Q(set__in=self.sets) & (Q(sign_type=self.chosen("type")) if self.chosen("type") else Q())

    def confusions(self) -> list[Confusion]:
        """The costliest first."""
        rows = Error.objects.filter(self._scope(), kind="class").values_list("gold_class", "given_class")
        counted = rows.annotate(signs=Count("*"), slots=Sum("cost"))
        found = (Confusion(gold, given or NO_CLASS, signs, slots) for gold, given, signs, slots in counted)
        return sorted(found, key=lambda each: (-each.slots, -each.signs, each))

    def right_signs(self) -> Counter[str]:
        rows = RightSigns.objects.filter(self._scope()).values_list("set", "gold_class").annotate(signs=Sum("count"))
        return _summed((name, signs) for _, name, signs in rows)


class ErrorFilter(ScopeFilter):
    kind = forms.ChoiceField(label="Wrong", choices=any_of([*KINDS[:2], SLOT, *KINDS[2:]]), required=False)
    stage = forms.ChoiceField(choices=any_of(STAGES), required=False)
    gold = forms.ChoiceField(label="Gold class", required=False)
    given = forms.ChoiceField(label="Given class", required=False)
    category = forms.ChoiceField(required=False)
    q = forms.CharField(label="Words", max_length=200, required=False, widget=forms.TextInput({"size": 12}))

    def __init__(self, user: User, query: QueryDict) -> None:
        super().__init__(user, query)
        names = list(SignClass.objects.values_list("name", flat=True))
        self.offer("gold", any_of(names))
        self.offer("given", [*any_of(names), (NO_CLASS, "no class")])
        self.offer("category", any_of(categories_in(self.readable)))

    def _unsorted(self) -> ErrorQuerySet:
        """With every filter but kind and stage."""
        found = Error.objects.filter(self._scope())
        if gold := self.chosen("gold"):
            found = found.filter(gold_class=gold)
        if given := self.chosen("given"):
            found = found.filter(given_class="" if given == NO_CLASS else given).exclude(gold_class="")
        if words := self.chosen("q"):
            found = found.filter(Q(expected__icontains=words) | Q(given__icontains=words))
        if category := self.chosen("category"):
            notes = Note.objects.filter(category=category)
            on_it = notes.filter(vignette=OuterRef("vignette"), start=OuterRef("start"), subject=OuterRef("kind"))
            found = found.filter(Exists(on_it), vignette__in=notes.values("vignette"))
        return found

    def errors_found(self) -> QuerySet[Error]:
        found, kind = self._unsorted(), self.chosen("kind")
        if kind:
            found = found.filter(kind__in=ROW_PARTS if kind == SLOT else [kind])
        return (found.filter(stage=self.chosen("stage")) if self.chosen("stage") else found).in_text_order()

    def by_stage(self) -> dict[str, list[tuple[str, int]]]:
        """For classes, conjoins and slots, how many errors each stage has. Grouping by set first follows the index."""
        rows = self._unsorted().values_list("set", "kind", "stage").annotate(errors=Count("*"))
        counts = _summed(((SLOT if kind in ROW_PARTS else kind, stage), errors) for _, kind, stage, errors in rows)
        return {kind: [(stage, counts[kind, stage]) for stage in STAGES] for kind in (*KINDS[:2], SLOT)}


def _summed(pairs: Iterable[tuple[Any, int]]) -> Counter:
    totals: Counter = Counter()
    for key, count in pairs:
        totals[key] += count
    return totals


def categories_in(corpora: Iterable[int]) -> list[str]:
    notes = Note.objects.filter(vignette__corpus__in=list(corpora)).exclude(category="")
    return list(notes.order_by("category").values_list("category", flat=True).distinct())


class Voter(NamedTuple):
    label: str  # as the model remembers it
    similarity: float
    example: Standing | None  # its gold now, if it has any that the user may see


@dataclass(slots=True)
class Shown:
    """An error with all that a page says of it."""

    error: Error
    notes: list[Note]
    voters: list[Voter] = field(default_factory=list)

    @property
    def is_outdated(self) -> bool:
        return self.error.trace.revision != self.error.vignette.revision


def with_notes(errors: QuerySet[Error]) -> list[Shown]:
    found, notes = list(errors.select_related("vignette", "trace", "set")), defaultdict(list)
    near = Note.objects.filter(vignette__in={error.vignette_id for error in found}).exclude(subject=REWRITE)
    for note in near.select_related("annotator").order_by("pk"):
        notes[note.vignette_id, note.start, note.subject].append(note)
    return [Shown(error, notes[error.vignette_id, error.start, error.kind]) for error in found]


def with_voters(shown: Sequence[Shown], user: User) -> Sequence[Shown]:
    examples = examples_at(user, [(digest, start) for each in shown for digest, start, *_ in each.error.neighbours])
    for each in shown:
        each.voters = [Voter(name, like, examples.get((text, at))) for text, at, name, like in each.error.neighbours]
    return shown
