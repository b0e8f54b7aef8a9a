"""What a new site needs: its first admin, and the starter corpus."""

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.core.signing import BadSignature, TimestampSigner
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from annotation.importing import store_documents
from conjoin.starter import starter_documents
from pipeline.models import ModelVersion
from pipeline.retraining import start_retrain
from vignettes.models import Corpus

LINK_LIFE = 24 * 3600


def needs_admin() -> bool:
    return not User.objects.filter(is_superuser=True).exists()


def setup_path() -> str:
    return reverse("setup", args=[TimestampSigner(salt="setup").sign("admin")])


@login_not_required
def create_admin(request: HttpRequest, token: str) -> HttpResponse:
    form: UserCreationForm = UserCreationForm(request.POST or None)
    with transaction.atomic():
        if not (_is_fresh(token) and needs_admin()):
            return render(request, "registration/setup.html", status=404)
        if not form.is_valid():
            return render(request, "registration/setup.html", {"form": form})
        form.instance.is_superuser = form.instance.is_staff = True
        user = form.save()
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")
    return redirect("home")


def _is_fresh(token: str) -> bool:
    try:
        return bool(TimestampSigner(salt="setup").unsign(token, max_age=LINK_LIFE))
    except BadSignature:
        return False


def load_starter() -> Corpus:
    corpus, _ = Corpus.objects.get_or_create(is_starter=True, defaults={"name": "Starter", "blind_test": False})
    store_documents(corpus, starter_documents())
    return corpus


def furnish() -> None:
    """Give a site that has no model of its own yet the starter corpus, and have the worker train on it."""
    if not ModelVersion.objects.exists():
        load_starter()
        start_retrain(promote=True)
