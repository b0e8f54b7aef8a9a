"""Misconfiguration, as `serve` and `check --deploy` report it."""

import os
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core import checks
from django.db import connection


def check_environment(**arguments: Any) -> list[checks.CheckMessage]:
    found: list[checks.CheckMessage] = []
    url = urlsplit(settings.SITE_URL)
    if settings.SITE_URL and (url.scheme not in ("http", "https") or not url.hostname or url.path):
        hint = "Give a scheme and a host, and no path: https://conjoin.example.org"
        found.append(checks.Error("CONJOIN_URL is not the address of a site.", hint, id="conjoin.E001"))
    if settings.SITE_URL and connection.vendor != "sqlite" and not os.environ.get("CONJOIN_SECRET_KEY"):
        message = "Each machine has generated a secret key of its own, so a login holds on only one of them."
        found.append(checks.Warning(message, "Set the same CONJOIN_SECRET_KEY on all.", id="conjoin.W001"))
    return found
