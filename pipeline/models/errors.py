"""Each system's errors against the gold. They can all be computed again; people's notes are annotation.Note."""

from django.db import models

from vignettes.document import Span
from vignettes.models import Corpus, Vignette


class ErrorSet(models.Model):
    """One system of one model, over the vignettes that every filter treats alike."""

    system = models.CharField(max_length=40)
    model = models.CharField(max_length=20)
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="+")
    split = models.CharField(max_length=5)
    seen_in_training = models.BooleanField(help_text="The shipped encoder was trained on these texts.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["system", "model", "corpus", "split", "seen_in_training"], name="one_set")
        ]

    def __str__(self) -> str:
        return f"{self.system} of {self.model}"


class Trace(models.Model):
    """Marks a vignette's errors under a system as one model's work. They are replaced together."""

    vignette = models.ForeignKey(Vignette, models.CASCADE, related_name="traces", db_index=False)
    set = models.ForeignKey(ErrorSet, models.CASCADE, related_name="traces")
    revision = models.PositiveIntegerField(help_text="The vignette's revision when it was traced.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["vignette", "set", "revision"], name="one_trace")]

    def __str__(self) -> str:
        return f"trace at revision {self.revision}"


class ErrorQuerySet(models.QuerySet["Error"]):
    def in_text_order(self) -> "ErrorQuerySet":
        return self.order_by("vignette", "start", "pk")


class Error(models.Model):
    """One wrong class, pair of conjoins or slot: a pipeline.engine.tracing.Fault."""

    # The set and the vignette are the trace's, repeated so that one index answers every count and list.
    set = models.ForeignKey(ErrorSet, models.DO_NOTHING, related_name="errors", db_index=False)
    vignette = models.ForeignKey(Vignette, models.CASCADE, related_name="errors")
    trace = models.ForeignKey(Trace, models.CASCADE, related_name="errors")
    kind = models.CharField(max_length=10)
    stage = models.CharField(max_length=14)
    start = models.PositiveIntegerField(help_text="Of the sign, or of the row's finding.")
    end = models.PositiveIntegerField()
    cause = models.PositiveIntegerField(null=True, blank=True, help_text="The start of the misclassified sign.")
    sign_type = models.CharField(max_length=9, blank=True, help_text="Of this sign, or else of the misclassified one.")
    gold_class = models.CharField(max_length=20, blank=True, help_text="Of the misclassified sign.")
    given_class = models.CharField(max_length=20, blank=True)
    cost = models.PositiveIntegerField(default=0, help_text="The slots that this wrong class makes wrong.")
    confidence = models.FloatField(null=True, blank=True)
    remark = models.CharField(max_length=60, blank=True)
    expected = models.TextField(blank=True)
    given = models.TextField(blank=True)
    expected_spans = models.JSONField(default=list)
    given_spans = models.JSONField(default=list)
    neighbours = models.JSONField(default=list, help_text="[text digest, sign start, class, similarity] rows.")

    objects = ErrorQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(
                fields=["set", "kind", "stage", "gold_class", "given_class", "sign_type", "cost", "vignette", "start"],
                name="errors_by_filter",
            )
        ]

    def __str__(self) -> str:
        return f"wrong {self.kind} at {self.start}"

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def gold_conjoins(self) -> list[Span | None]:
        """The left and the right one, for an error about a sign."""
        return [next((s for s in self.expected_spans if (s[0] < self.start) == left), None) for left in (True, False)]


class RightSigns(models.Model):
    """How many of a vignette's signs of one type and class were right: the confusion matrix's diagonal."""

    set = models.ForeignKey(ErrorSet, models.DO_NOTHING, related_name="right_signs", db_index=False)
    trace = models.ForeignKey(Trace, models.CASCADE, related_name="right_signs")
    sign_type = models.CharField(max_length=9)
    gold_class = models.CharField(max_length=20)
    count = models.PositiveIntegerField()

    class Meta:
        indexes = [models.Index(fields=["set", "gold_class", "sign_type", "count"], name="right_signs_by_class")]
        verbose_name_plural = "right signs"

    def __str__(self) -> str:
        return f"{self.count} × {self.gold_class}"
