"""Making API tokens, and finding whose one is."""

import secrets

from django.contrib.auth.models import User
from django.utils import timezone

from pipeline.models import Token
from vignettes.document import digest

PREFIX = "conjoin_"  # so that a secret scanner can spot one


def make_token(user: User, name: str) -> str:
    """The secret, which cannot be had again."""
    secret = PREFIX + secrets.token_urlsafe(32)
    Token.objects.create(user=user, name=name, digest=digest(secret))
    return secret


def holder_of(secret: str) -> User | None:
    """Use is noted by the day, so that reading does not wait for the database's writer."""
    token = Token.objects.select_related("user").filter(digest=digest(secret), user__is_active=True).first()
    if token and token.used != (today := timezone.localdate()):
        Token.objects.filter(pk=token.pk).update(used=today)
    return token.user if token else None
