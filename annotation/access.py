"""Fetching a thing and checking that the user may have it, for pages and the API alike.

A corpus that a user has no part in does not exist for them (404). Too low a role is refused (403).
A superuser is the site's admin, and an admin of every corpus.
"""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import DEFAULT_DB_ALIAS
from django.db.models import Max, QuerySet
from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django_htmx.middleware import HtmxDetails

from annotation.models import Annotator, Membership, Role
from vignettes.document import digest
from vignettes.models import Corpus, Vignette
from vignettes.prepared import prepared

View = Callable[..., HttpResponseBase]


class Request(HttpRequest):
    """A request as views get it: every page needs a login."""

    user: User
    htmx: HtmxDetails


def role_in(user: User, corpus_id: int) -> int:
    """The user's Role in the corpus, or 0."""
    if user.is_superuser:
        return Role.ADMIN
    return dict(_roles(user.pk)).get(corpus_id, 0)


@prepared
def _roles(user_id: int) -> QuerySet:
    return Membership.objects.filter(user=user_id).values_list("corpus", "role")


def highest_role(user: User) -> int:
    return Role.ADMIN if user.is_superuser else user.memberships.aggregate(role=Max("role"))["role"] or 0


def corpora_for(user: User, role: Role = Role.ANNOTATOR) -> QuerySet[Corpus]:
    if user.is_superuser:
        return Corpus.objects.all()
    return Corpus.objects.filter(memberships__user=user, memberships__role__gte=role)


def require(user: User, corpus_id: int, role: Role) -> None:
    held = role_in(user, corpus_id)
    if not held:
        raise Http404
    if held < role:
        raise PermissionDenied(f"This needs the {role.label.lower()} role in the corpus.")


def corpus_for(user: User, pk: int, role: Role) -> Corpus:
    require(user, pk, role)
    return get_object_or_404(Corpus, pk=pk)


def vignette_for(user: User, pk: int, role: Role) -> Vignette:
    vignette = get_object_or_404(Vignette.objects.select_related("corpus"), pk=pk)
    require(user, vignette.corpus_id, role)
    return vignette


def refuse_blind_texts(user: User, texts: Iterable[str]) -> None:
    """Pasting a vignette is no way to see the model's view of one that they are to label blind."""
    theirs = corpora_for(user).filter(blind_test=True).exclude(pk__in=corpora_for(user, Role.REVIEWER))
    digests = {digest(form) for text in texts for form in (text, text.strip())}
    if Vignette.objects.held_out().filter(corpus__in=theirs, digest__in=digests).exists():
        raise PermissionDenied("This text is a test vignette, which you label without the model's help.")


def _needs(allowed: Callable[[User], bool], refusal: str) -> Callable[[View], View]:
    def decorator(view: View) -> View:
        @wraps(view)
        def guarded(request: Request, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if not allowed(request.user):
                raise PermissionDenied(refusal)
            return view(request, *args, **kwargs)

        return guarded

    return decorator


site_admin_only = _needs(lambda user: user.is_superuser, "This is for the site's admins.")
reviewers_only = _needs(lambda user: highest_role(user) >= Role.REVIEWER, "This is for reviewers and admins.")


def annotator_of(user: User) -> Annotator:
    """The user as an author. A new account never inherits the labels of an earlier holder of its name."""
    for pk, name in _author(user.pk):
        return Annotator.from_db(DEFAULT_DB_ALIAS, ["id", "name", "user_id"], [pk, name, user.pk])
    name = user.get_username()
    if Annotator.objects.filter(name=name).exclude(user=user).exists():
        name = f"{name} ({user.pk})"
    return Annotator.objects.get_or_create(user=user, defaults={"name": name})[0]


@prepared
def _author(user_id: int) -> QuerySet:
    return Annotator.objects.filter(user=user_id).values_list("pk", "name")


def annotator_named(name: str) -> Annotator:
    """The author that a file names: the account of that name if there is one."""
    if user := User.objects.filter(username=name).first():
        return annotator_of(user)
    return Annotator.objects.get_or_create(name=name)[0]
