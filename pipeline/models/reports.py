"""Finished evaluations."""

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models
from django.db.models import Count, F, Q
from django.utils import timezone

from annotation.access import corpora_for
from annotation.models import Role
from pipeline.models.jobs import Job
from vignettes.models import Corpus


class ReportQuerySet(models.QuerySet["Report"]):
    def visible_to(self, user: User) -> "ReportQuerySet":
        """For reviewers of all its corpora. Once one of them is purged, that leaves the site's admins."""
        if user.is_superuser:
            return self
        reviewed = Count("corpora", filter=Q(corpora__in=corpora_for(user, Role.REVIEWER)))
        return self.alias(reviewed=reviewed).filter(reviewed=F("corpus_count"))


class Report(models.Model):
    """It holds figures and class names, and no text of any vignette."""

    created = models.DateTimeField(default=timezone.now)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    job = models.OneToOneField(Job, models.SET_NULL, null=True, blank=True, related_name="report")
    corpora = models.ManyToManyField(Corpus, related_name="reports")
    corpus_count = models.PositiveIntegerField(help_text="How many corpora it was made from.")
    summary = models.TextField(help_text="How many vignettes it used, and of how many.")
    tables = models.JSONField()

    objects = ReportQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Report {self.pk}"
