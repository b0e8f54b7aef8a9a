"""What people and the model have said about signs and sentences."""

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from annotation.models.classes import SignClass
from annotation.models.team import Annotator
from vignettes.document import SECTIONS, Span
from vignettes.models import Sign, Vignette


class Origin(models.TextChoices):
    IMPORTED = "imported"
    ACCEPTED = "accepted", "Accepted from a suggestion"
    CHOSEN = "chosen"
    BLIND = "blind"
    ADJUDICATED = "adjudicated"


class Status(models.TextChoices):
    OPEN = "open", "Needs more labels"
    CONFLICT = "conflict"
    AGREED = "agreed"
    DECIDED = "decided"


def spans_of(left_start: int | None, left_end: int, right_start: int | None, right_end: int) -> tuple[Span | None, ...]:
    """The left and right span, from the values of CONJOIN_FIELDS."""
    return tuple(None if a is None else (a, b) for a, b in ((left_start, left_end), (right_start, right_end)))


def columns_of(left: Span | None, right: Span | None) -> dict[str, int | None]:
    return dict(zip(CONJOIN_FIELDS, (*(left or (None, None)), *(right or (None, None))), strict=True))


CONJOIN_FIELDS = ("left_start", "left_end", "right_start", "right_end")


class Conjoins(models.Model):
    left_start = models.PositiveIntegerField(null=True, blank=True)
    left_end = models.PositiveIntegerField(null=True, blank=True)
    right_start = models.PositiveIntegerField(null=True, blank=True)
    right_end = models.PositiveIntegerField(null=True, blank=True)

    class Meta:
        abstract = True

    @property
    def conjoins(self) -> tuple[Span | None, ...]:
        return spans_of(*(getattr(self, name) for name in CONJOIN_FIELDS))


class Batch(models.Model):
    """Labels that were changed together, and can be undone together."""

    annotator = models.ForeignKey(Annotator, models.PROTECT, related_name="batches")
    description = models.CharField(max_length=200)
    created = models.DateTimeField(default=timezone.now)
    undone = models.DateTimeField(null=True, blank=True)

    class Meta:
        verbose_name_plural = "batches"

    def __str__(self) -> str:
        return self.description


class LabelQuerySet(models.QuerySet["Label"]):
    def last_in_line(self) -> "LabelQuerySet":
        """Rows that nothing has replaced, withdrawals among them."""
        return self.filter(replaced_by=None)

    def current(self) -> "LabelQuerySet":
        return self.last_in_line().exclude(sign_class=None)

    def votes(self) -> "LabelQuerySet":
        """Each annotator's own current label, as opposed to decisions."""
        return self.current().filter(decisive=False)


class Label(Conjoins):
    """Append-only: written by annotation.labels alone, and never changed.

    A sign has one line of rows for each annotator, and one for decisions, whoever made them.
    Each row replaces the one before it in its line; a row with no class withdraws the label.
    """

    sign = models.ForeignKey(Sign, models.PROTECT, related_name="labels", db_index=False)
    # Given an index on the annotator alone, SQLite reads all of a person's labels to find those on one vignette.
    annotator = models.ForeignKey(
        Annotator, models.PROTECT, null=True, blank=True, related_name="labels", db_index=False
    )
    sign_class = models.ForeignKey(SignClass, models.PROTECT, null=True, blank=True, related_name="+", db_index=False)
    origin = models.CharField(max_length=11, choices=Origin)
    decisive = models.BooleanField(default=False, help_text="A reviewer's decision, or gold from a file.")
    replaces = models.OneToOneField("self", models.DO_NOTHING, null=True, blank=True, related_name="replaced_by")
    batch = models.ForeignKey(Batch, models.PROTECT, null=True, blank=True, related_name="labels")
    request = models.UUIDField(null=True, blank=True, help_text="Chosen by the sender, so that a resend adds nothing.")
    note = models.TextField(blank=True)
    created = models.DateTimeField(default=timezone.now)

    objects = LabelQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["request"], condition=Q(request__isnull=False), name="one_row_per_request")
        ]
        indexes = [
            models.Index(fields=["sign", "annotator"]),
            models.Index(fields=["annotator"], condition=Q(sign_class=None), name="withdrawals"),
        ]

    def __str__(self) -> str:
        return self.sign_class_id or "withdrawn"


class Standing(Conjoins):
    """What a sign's labels come to. Written by annotation.gold.settle alone, in the labels' transaction."""

    sign = models.OneToOneField(Sign, models.CASCADE, primary_key=True, related_name="standing")
    status = models.CharField(max_length=8, choices=Status, db_index=True)
    gold = models.ForeignKey(SignClass, models.PROTECT, null=True, blank=True, related_name="+")
    conjoins_disputed = models.BooleanField(default=False, help_text="The class is agreed, but not its conjoins.")

    def __str__(self) -> str:
        return self.gold_id or self.status


class FindingKey(models.Model):
    """The section and template rows of a stretch of text. Append-only: the newest key for a place holds."""

    vignette = models.ForeignKey(Vignette, models.PROTECT, related_name="keys")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    annotator = models.ForeignKey(Annotator, models.PROTECT, null=True, blank=True, related_name="keys")
    origin = models.CharField(max_length=11, choices=Origin)
    decisive = models.BooleanField(default=False, help_text="A reviewer's key, or gold from a file.")
    section = models.CharField(max_length=11, blank=True, choices=[(name, name) for name in SECTIONS])
    complete = models.BooleanField(help_text="Whether the rows are all of the findings here.")
    rows = models.JSONField(default=list, blank=True)
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"key at {self.start}–{self.end}"


class Suggestion(Conjoins):
    """The model's view of a sign, never drawn from its own vignette's labels. The pipeline writes these."""

    sign = models.OneToOneField(Sign, models.CASCADE, primary_key=True, related_name="suggestion")
    model = models.CharField(max_length=100)
    label = models.CharField(max_length=20)
    confidence = models.FloatField(db_index=True)
    seen_in_training = models.BooleanField(default=False, help_text="The encoder learnt from this very text.")
    ranking = models.JSONField(default=list, help_text="[class, probability] pairs, best first.")
    neighbours = models.JSONField(default=list, help_text="[text digest, sign start, class, similarity] rows.")

    def __str__(self) -> str:
        return self.label


def has_gold() -> Exists:
    """For a query of vignettes: whether one of its signs has a gold class."""
    return Exists(Standing.objects.filter(sign__vignette=OuterRef("pk")).exclude(gold=None))


def has_gold_key() -> Exists:
    """For a query of vignettes: whether it has a finding key that counts as gold."""
    return Exists(FindingKey.objects.filter(vignette=OuterRef("pk"), decisive=True))
