"""A user's API tokens."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.access import Request
from pipeline.models import Token
from pipeline.tokens import make_token


class TokenForm(forms.Form):
    name = forms.CharField(max_length=80, label="What will use it?", label_suffix="")


def tokens(request: Request) -> HttpResponse:
    """A new secret goes straight into the page, never into a session or a message."""
    form, secret = TokenForm(request.POST or None), None
    if form.is_valid():
        form, secret = TokenForm(), make_token(request.user, form.cleaned_data["name"])
    context = {"form": form, "secret": secret, "tokens": Token.objects.filter(user=request.user)}
    return render(request, "pipeline/tokens.html", context)


@require_POST
def revoke_token(request: Request, pk: int) -> HttpResponse:
    token = get_object_or_404(Token, pk=pk, user=request.user)
    token.delete()
    messages.success(request, f"“{token}” is revoked.")
    return redirect("tokens")
