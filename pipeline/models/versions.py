"""Trained models, which of them is live, and the gazetteers that the next one will copy."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from vignettes.document import SLOTS
from vignettes.models import Corpus


class ModelVersionManager(models.Manager["ModelVersion"]):
    def get_queryset(self) -> models.QuerySet["ModelVersion"]:
        return super().get_queryset().defer("content")


class ModelVersion(models.Model):
    created = models.DateTimeField(default=timezone.now)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    corpora = models.ManyToManyField(Corpus, related_name="versions")
    search = models.BooleanField(default=False)
    seed = models.PositiveIntegerField(default=0)
    labels = models.JSONField(default=dict, help_text="What it learnt from: counts, a digest, and the newest rows.")
    settings = models.JSONField(default=dict, help_text="The learner's features and settings for each type of sign.")
    scores = models.JSONField(default=dict, help_text="Its trial against the version that was live.")
    checksum = models.CharField(max_length=64)
    content = models.BinaryField()

    objects = ModelVersionManager()

    class Meta:
        ordering = ["-pk"]
        base_manager_name = "objects"

    def __str__(self) -> str:
        return f"v{self.pk}"


class Promotion(models.Model):
    """The newest row names the live version. With no row, or no version in it, the shipped model is live."""

    version = models.ForeignKey(ModelVersion, models.PROTECT, null=True, blank=True, related_name="promotions")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.version or 'base'} went live"


class Gazetteer(models.Model):
    """How the team has changed a built-in list of terms."""

    kind = models.CharField(primary_key=True, max_length=10, choices=[(kind, kind) for kind in (*SLOTS, "qualifier")])
    added = models.JSONField(default=list)
    removed = models.JSONField(default=list)

    def __str__(self) -> str:
        return self.kind
