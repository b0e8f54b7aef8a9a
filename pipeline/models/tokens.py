"""What a program shows the API in place of a password."""

from django.conf import settings
from django.db import models
from django.utils import timezone


class Token(models.Model):
    """Only its digest is kept. Revoking a token deletes it."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=80)
    digest = models.CharField(max_length=32, unique=True)
    created = models.DateTimeField(default=timezone.now)
    used = models.DateField("last used", null=True, blank=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name
