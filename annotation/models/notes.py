"""What reviewers have said about a model's errors."""

from django.db import models
from django.utils import timezone

from annotation.models.team import Annotator
from vignettes.document import SLOTS
from vignettes.models import Vignette

REWRITE = "rewrite"
SUBJECTS = ("class", "conjoins", *SLOTS, "qualifiers", "polarity", REWRITE)
MAX_CATEGORY = 60


class Note(models.Model):
    """It points to a sign, a finding or a sentence by offsets alone, so it outlasts every model."""

    vignette = models.ForeignKey(Vignette, models.PROTECT, related_name="notes", db_index=False)
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    subject = models.CharField(max_length=10, choices=[(name, name) for name in SUBJECTS])
    category = models.CharField(max_length=MAX_CATEGORY, blank=True)
    text = models.TextField(blank=True)
    rewrite = models.TextField(blank=True, help_text="The simple sentence that is wrong.")
    annotator = models.ForeignKey(Annotator, models.PROTECT, related_name="notes")
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["vignette", "start"])]

    def __str__(self) -> str:
        return f"note on the {self.subject} at {self.start}–{self.end}"
