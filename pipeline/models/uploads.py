from django.conf import settings
from django.db import models
from django.utils import timezone

from vignettes.models import MAX_NAME


class Upload(models.Model):
    """A file between its preview and its import. It is deleted when that ends, or after a day."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    corpus_name = models.CharField(max_length=MAX_NAME)
    name = models.CharField(max_length=255)
    options = models.JSONField(default=dict)
    created = models.DateTimeField(default=timezone.now)
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.name
