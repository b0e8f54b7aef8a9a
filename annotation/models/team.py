"""Who works on a corpus, and on what."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from vignettes.models import Corpus, Sign, Vignette


class Role(models.IntegerChoices):
    """Each role may do all that the ones before it may."""

    ANNOTATOR = 1
    REVIEWER = 2
    ADMIN = 3


class Annotator(models.Model):
    """The author of labels. It outlasts its account, and a file's author may never have one."""

    name = models.CharField(max_length=160, unique=True)
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Membership(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "user"], name="one_role_per_corpus")]

    def __str__(self) -> str:
        return f"{self.user} in {self.corpus}"


class Assignment(models.Model):
    class State(models.TextChoices):
        OPEN = "open"
        DONE = "done"
        SKIPPED = "skipped"

    vignette = models.ForeignKey(Vignette, models.CASCADE, related_name="assignments", db_index=False)
    annotator = models.ForeignKey(Annotator, models.PROTECT, related_name="assignments", db_index=False)
    state = models.CharField(max_length=7, choices=State, default=State.OPEN)
    created = models.DateTimeField(default=timezone.now)
    worked = models.DateTimeField("last worked on", null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["vignette", "annotator"], name="one_assignment_each")]
        indexes = [models.Index(fields=["annotator", "state"])]

    def __str__(self) -> str:
        return f"{self.vignette} for {self.annotator}"


class Flag(models.Model):
    """A request that a reviewer look at a sign."""

    sign = models.ForeignKey(Sign, models.PROTECT, related_name="flags")
    annotator = models.ForeignKey(Annotator, models.PROTECT, related_name="flags")
    comment = models.TextField(blank=True)
    request = models.UUIDField(null=True, blank=True, help_text="Chosen by the sender, so that a resend adds nothing.")
    created = models.DateTimeField(default=timezone.now)
    resolved = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"flag on {self.sign}"


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def open(self) -> "InvitationQuerySet":
        return self.filter(expires__gt=timezone.now())


class Invitation(models.Model):
    """A link that gives one person a role. It is deleted when it is used, and only its digest is kept."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="invitations")
    role = models.PositiveSmallIntegerField(choices=Role)
    invitee = models.CharField(max_length=80, blank=True)
    digest = models.CharField(max_length=32, unique=True)
    sender = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="invitations")
    expires = models.DateTimeField()

    objects = InvitationQuerySet.as_manager()

    def __str__(self) -> str:
        return f"invitation to {self.corpus}"
