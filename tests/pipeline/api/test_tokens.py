from django.test import Client

from pipeline.models import Token
from tests.reading import texts_of


def corpora_with(secret):
    return Client().get("/api/corpora/", headers={"Authorization": f"Bearer {secret}"})


def test_a_token_is_shown_once_stored_as_a_digest_and_works_until_revoked(ann, as_user):
    client = as_user(ann)
    [secret] = texts_of(client.post("/account/tokens/", {"name": "notebook"}), "#secret")
    assert secret not in client.get("/account/tokens/").text
    assert secret[-20:] not in str(list(Token.objects.values())) + str(dict(client.session))
    assert [corpus["name"] for corpus in corpora_with(secret).json()["results"]] == ["Ward"]
    assert Token.objects.get().used
    client.post(f"/account/tokens/{Token.objects.get().pk}/revoke/")
    assert corpora_with(secret).status_code == 401


def test_the_stored_digest_is_no_token(ann, api):
    api(ann)
    assert [corpora_with(secret).status_code for secret in (Token.objects.get().digest, "", "é")] == [401] * 3


def test_a_token_ends_with_its_users_account_and_opens_no_page(ann, api):
    client = api(ann)
    assert client.get("/account/tokens/").status_code == 302
    ann.is_active = False
    ann.save()
    assert client.get("/api/corpora/").status_code == 401


def test_a_login_cookie_alone_cannot_write(owner):
    client = Client(enforce_csrf_checks=True)
    client.force_login(owner, backend="django.contrib.auth.backends.ModelBackend")
    assert client.post("/api/corpora/", {"name": "New"}, content_type="application/json").status_code == 403
