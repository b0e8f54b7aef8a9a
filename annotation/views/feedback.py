"""Telling the user how a form fared, and where to go next."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.forms import BaseForm
from django.utils.http import url_has_allowed_host_and_scheme

from annotation.access import Request
from annotation.labels import StaleLabelError
from vignettes.marking import BadInputError


@contextmanager
def faults_shown(request: Request) -> Iterator[None]:
    """End the block at a fault in what the user sent, and show it on the next page."""
    try:
        yield
    except BadInputError as fault:
        messages.error(request, f"Not saved: {fault}.")
    except StaleLabelError as fault:
        row = fault.current
        done = f"decided {row.sign_class_id}" if row and row.sign_class_id else "changed the decision"
        who = row.annotator if row and row.annotator else "someone"
        messages.error(request, f"Not saved: {who} {done} while you were looking at this sign.")


def cleaned(form: BaseForm) -> dict[str, Any]:
    """The form's values, or its first fault."""
    if not form.is_valid():
        name, problems = next(iter(form.errors.items()))
        raise BadInputError(f"{str(form[name].label).lower()}: {str(problems[0]).rstrip('.')}")
    return form.cleaned_data


def next_url(request: Request, default: str = "") -> str:
    """The path on this site that the request asks to go back to."""
    url = request.POST.get("next") or request.GET.get("next", "")
    is_path = url.startswith("/") and url.isprintable() and url_has_allowed_host_and_scheme(url, None)
    return url if is_path else default
