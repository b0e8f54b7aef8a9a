"""The corpora that a user reviews, each one's team and progress, and invitations."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from annotation import team
from annotation.access import Request, corpora_for, corpus_for, reviewers_only, role_in
from annotation.models import Role
from annotation.progress import progress_of, work_in
from annotation.views.feedback import cleaned, faults_shown


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=lambda value: Role(int(value)))


class InvitationForm(RoleForm):
    invitee = forms.CharField(max_length=80, required=False)


class PlanForm(forms.Form):
    overlap = forms.IntegerField(
        label="Annotators for each shared vignette",
        min_value=1,
        max_value=team.MAX_OVERLAP,
        help_text="A sign is gold when this many agree. Raising it opens agreed signs again.",
    )
    overlap_share = forms.IntegerField(
        label="Percentage of vignettes that are shared",
        min_value=0,
        max_value=100,
        help_text="The rest go to one annotator each.",
    )
    blind_test = forms.BooleanField(
        label="Label the test split without suggestions",
        required=False,
        help_text="So that the test labels cannot favour the live model.",
    )


@require_safe
@reviewers_only
def corpora(request: Request) -> HttpResponse:
    rows = progress_of(list(corpora_for(request.user, Role.REVIEWER)))
    context = {"rows": rows, "may_import": request.user.is_superuser or corpora_for(request.user, Role.ADMIN).exists()}
    return render(request, "annotation/corpora.html", context)


@require_safe
def corpus(request: Request, pk: int) -> HttpResponse:
    corpus = corpus_for(request.user, pk, Role.REVIEWER)
    context = {"corpus": corpus, "progress": progress_of([corpus])[0], "people": work_in(corpus)}
    if role_in(request.user, pk) == Role.ADMIN:
        context |= {
            "is_admin": True,
            "roles": Role.choices,
            "plan": PlanForm(initial=forms.model_to_dict(corpus), label_suffix=""),
            "invitations": corpus.invitations.open().order_by("-pk"),
            "link": request.session.pop(f"invitation-{pk}", None),
            "days": team.INVITATION_LIFE.days,
        }
    return render(request, "annotation/corpus.html", context)


@require_POST
def plan(request: Request, pk: int) -> HttpResponse:
    corpus = corpus_for(request.user, pk, Role.ADMIN)
    with faults_shown(request):
        count = team.set_plan(corpus, **cleaned(PlanForm(request.POST)))
        messages.success(
            request, f"Saved. Vignettes that now want another number of annotators: {count:,}." if count else "Saved."
        )
    return redirect("corpus", pk)


@require_POST
def member(request: Request, pk: int, user_id: int) -> HttpResponse:
    corpus = corpus_for(request.user, pk, Role.ADMIN)
    user = get_object_or_404(User, pk=user_id, memberships__corpus=corpus)
    with faults_shown(request):
        if "remove" in request.POST:
            team.remove_member(corpus, user)
            messages.success(request, f"{user} has left {corpus}. Their labels stay.")
        else:
            team.set_role(corpus, user, role := cleaned(RoleForm(request.POST))["role"])
            messages.success(request, f"{user} now has the {role.label.lower()} role.")
    return redirect("corpus", pk) if role_in(request.user, pk) >= Role.REVIEWER else redirect("home")


@require_POST
def invite(request: Request, pk: int) -> HttpResponse:
    corpus = corpus_for(request.user, pk, Role.ADMIN)
    with faults_shown(request):
        path = reverse("join", args=[team.invite(request.user, corpus, **cleaned(InvitationForm(request.POST)))])
        link = settings.SITE_URL + path if settings.SITE_URL else request.build_absolute_uri(path)
        request.session[f"invitation-{pk}"] = link
    return redirect(reverse("corpus", args=[pk], fragment="invite"))


@require_POST
def revoke(request: Request, pk: int, invitation_id: int) -> HttpResponse:
    corpus = corpus_for(request.user, pk, Role.ADMIN)
    team.revoke(get_object_or_404(corpus.invitations, pk=invitation_id))
    messages.success(request, "That link no longer works.")
    return redirect("corpus", pk)


@login_not_required
@require_http_methods(["GET", "HEAD", "POST"])
def join(request: Request, token: str) -> HttpResponse:
    if not (invitation := team.open_invitation(token)):
        return render(request, "registration/join.html", status=404)
    posted, is_new = request.method == "POST", not request.user.is_authenticated
    form: UserCreationForm = UserCreationForm(request.POST if posted and is_new else None)
    if posted and (not is_new or form.is_valid()):
        with faults_shown(request):
            user = form.save(commit=False) if is_new else request.user
            team.accept(invitation, user)
            if is_new:
                login(request, user, backend="django.contrib.auth.backends.ModelBackend")
            messages.success(request, f"You have joined {invitation.corpus}.")
            return redirect("home")
    return render(request, "registration/join.html", {"invitation": invitation, "form": form})
