"""Background work, and the processes that do it."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models
from django.db.models import Q
from django.db.models.functions import Now
from django.utils import timezone

BEAT = timedelta(seconds=3)
SILENCE = timedelta(seconds=45)  # a worker that has not been heard from for this long is dead


class WorkerQuerySet(models.QuerySet["Worker"]):
    def alive(self) -> "WorkerQuerySet":
        """By the database's clock, since the machines' own may differ."""
        return self.filter(heard__gte=Now() - SILENCE)


class Worker(models.Model):
    host = models.CharField(max_length=255)
    pid = models.PositiveIntegerField()
    heard = models.DateTimeField(default=timezone.now)

    objects = WorkerQuerySet.as_manager()

    def __str__(self) -> str:
        return f"process {self.pid} on {self.host}"


class JobQuerySet(models.QuerySet["Job"]):
    def active(self) -> "JobQuerySet":
        return self.filter(state__in=["queued", "running"])

    def visible_to(self, user: User) -> "JobQuerySet":
        return self if user.is_superuser else self.filter(user=user)


class Job(models.Model):
    """Neither its arguments, log nor result may hold a vignette's text."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    title = models.CharField(max_length=200)
    function = models.CharField(max_length=200, help_text="The dotted path of the function that does the work.")
    arguments = models.JSONField(default=dict)
    only = models.CharField(max_length=100, blank=True, help_text="No two active jobs share this.")
    priority = models.SmallIntegerField(default=0)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    state = models.CharField(max_length=9, choices=State, default=State.QUEUED, db_index=True)
    worker = models.ForeignKey(Worker, models.SET_NULL, null=True, blank=True, related_name="jobs")
    attempts = models.PositiveSmallIntegerField(default=0)
    stage = models.CharField(max_length=200, blank=True)
    progress = models.FloatField(default=0, help_text="The share of the stage that is done.")
    log = models.TextField(blank=True)
    outcome = models.TextField(blank=True, help_text="What came of it, in a sentence or two.")
    link = models.CharField(max_length=200, blank=True, help_text="The page that shows what it made.")
    created = models.DateTimeField(default=timezone.now)
    finished = models.DateTimeField(null=True, blank=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["only"], condition=Q(state__in=["queued", "running"]) & ~Q(only=""), name="one_active_job"
            )
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def is_active(self) -> bool:
        return self.state in (self.State.QUEUED, self.State.RUNNING)

    @property
    def ahead(self) -> models.QuerySet["Job"]:
        """A job that it is waiting for, if that is its own user's or the site's."""
        return Job.objects.filter(Q(user=None) | Q(user=self.user_id), state=self.State.RUNNING)[:1]

    @property
    def lacks_worker(self) -> bool:
        return self.is_active and not Worker.objects.alive().exists()
