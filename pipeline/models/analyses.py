"""What the live model made of each vignette."""

from django.db import models

from pipeline.models.versions import ModelVersion
from vignettes.models import Vignette


class Computed(models.Model):
    """Encoder vectors, tags or trees for a text. Any row can be deleted, and is then computed again."""

    digest = models.CharField(max_length=32)
    kind = models.CharField(max_length=100)
    value = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["digest", "kind"], name="one_value_per_text")]

    def __str__(self) -> str:
        return self.kind


class Analysis(models.Model):
    """Marks a vignette's suggestions and templates as one model's work. They are replaced together."""

    vignette = models.OneToOneField(Vignette, models.CASCADE, primary_key=True, related_name="analysis")
    version = models.ForeignKey(ModelVersion, models.PROTECT, null=True, blank=True, related_name="+")
    revision = models.PositiveIntegerField(help_text="The vignette's revision when it was analysed.")
    seen_in_training = models.BooleanField(default=False, help_text="The shipped encoder was trained on this text.")

    class Meta:
        verbose_name_plural = "analyses"

    def __str__(self) -> str:
        return f"{self.vignette} by {self.version or 'base'}"


class Template(models.Model):
    """One finding that the live model extracted."""

    analysis = models.ForeignKey(Analysis, models.CASCADE, related_name="templates")
    finding = models.TextField()
    technique = models.TextField(blank=True)
    system = models.TextField(blank=True)
    location = models.TextField(blank=True)
    qualifiers = models.JSONField(default=list)
    polarity = models.CharField(max_length=9, choices=[(name, name) for name in ("present", "absent", "uncertain")])
    confidence = models.FloatField(null=True, blank=True)
    spans = models.JSONField(help_text="The row's offsets, as in corpus JSONL.")

    def __str__(self) -> str:
        return f"{self.finding} ({self.polarity})"
