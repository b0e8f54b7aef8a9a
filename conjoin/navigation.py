"""The links at the top of each page."""

from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from django.utils.functional import SimpleLazyObject

from annotation.access import highest_role
from annotation.models import Role

SITE_ADMIN = max(Role) + 1
_LINKS = [
    ("Annotate", "annotate", 0),
    ("Adjudicate", "adjudicate", Role.REVIEWER),
    ("Search", "search", Role.ANNOTATOR),
    ("Compare", "compare", Role.REVIEWER),
    ("Errors", "errors", Role.REVIEWER),
    ("Models", "models", Role.REVIEWER),
    ("Try it", "try", 0),
    ("Guidelines", "guidelines", 0),
    ("Corpora", "corpora", Role.REVIEWER),
    ("Admin", "admin:index", SITE_ADMIN),
]


def navigation(request: HttpRequest) -> dict[str, Any]:
    """Lazy, so that fragments pay nothing for it."""

    def links() -> list[dict[str, Any]]:
        user = request.user
        if not user.is_authenticated:
            return []
        role = SITE_ADMIN if user.is_superuser else highest_role(user)
        urls = [(label, reverse(name)) for label, name, needs in _LINKS if role >= needs]
        return [{"label": label, "url": url, "current": request.path.startswith(url)} for label, url in urls]

    return {"navigation": SimpleLazyObject(links)}
