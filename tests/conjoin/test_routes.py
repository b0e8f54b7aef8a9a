"""Every route in the URL table, asked by everyone. A route that is not named here is for site admins alone."""

import re
from itertools import product

import pytest
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext

from tests.filled_site import MARKUP, REVIEWERS_WORD, WORD, fill_site
from tests.routes import routes

STRANGER, USER, ANNOTATOR, REVIEWER, ADMIN, SITE_ADMIN = range(6)

# The least that may use each route, on a thing of the corpus. USER routes show each person only what is theirs.
NAMED = {
    STRANGER: "setup login logout health join admin:login admin:logout",
    USER: """home password annotate practice save_changes search guidelines try tokens api_docs api_schema
        api:analyze-list api:class-list api:corpus-list api:job-list api:label-list api:vignette-list""",
    ANNOTATOR: """workbench start_queue following mend_break class_examples preview conjoins suggestions key_editor
        sign relabel api:corpus-detail api:vignette-detail""",
    REVIEWER: """settle choice undo_decision decide resolve_flags undo_batch corpus agreement export vignette sentence
        report report_table api:corpus-export api:label-detail""",
    ADMIN: "plan member invite revoke_invitation api:corpus-vignettes",
}
# These take the role in any corpus, and show people only their own corpora.
IN_ANY_CORPUS = {
    REVIEWER: """corpora adjudicate unlike disputed vignettes models version reports compare errors confusions notes
        download_errors download_notes start_tracing tracing_status
        api:template-list api:version-list api:version-detail""",
    ADMIN: "import",
}
OPEN_TO_OUTSIDERS = {name: level for level, names in IN_ANY_CORPUS.items() for name in names.split()}
NEEDS = {name: level for level, names in NAMED.items() for name in names.split()} | OPEN_TO_OUTSIDERS

# Any other part of a path is 1, the key of the corpus's first row of each kind. User 3 is one of its annotators.
CHOICES = {"corpus": 1, "vignette": 1, "sign": 1}
WRITE = re.compile(r"\s*(INSERT|UPDATE|DELETE)")

pytestmark = pytest.mark.django_db(transaction=True, reset_sequences=True)


def ask(client, method, path):
    """The response with its body, and whether it wrote to the database. Whatever it did is undone."""
    cookies = {name: cookie.value for name, cookie in client.cookies.items()}
    with transaction.atomic(), CaptureQueriesContext(connection) as queries:
        as_json = {"content_type": "application/json"} if method == "POST" and path.startswith("/api/") else {}
        response = client.get(path) if method == "GET" else client.post(path, CHOICES, **as_json)
        body = response.getvalue().decode(errors="replace")
        transaction.set_rollback(True)
    client.cookies.clear()
    client.cookies.load(cookies)
    return response, body, any(WRITE.match(query["sql"]) for query in queries)


def asked(client, wanted):
    for (name, path), method in product(routes(), ("GET", "POST")):
        if wanted(name, NEEDS.get(name, SITE_ADMIN)):
            chooses = method == "GET" and "1" not in path and not name.startswith("admin:")
            for query in ["", "?corpus=1&vignette=1"][: 1 + chooses]:
                yield name, f"{method} {path}{query}", *ask(client, method, path + query)


def is_refusal(response):
    return response.status_code in (401, 403, 404, 405) or "/login/" in response.get("Location", "")


@pytest.fixture
def people(corpus, owner, reviewer, ann, bob, outsider, as_user):
    admin, loner = fill_site(corpus, owner, reviewer, ann, bob)
    cast = {USER: loner, ANNOTATOR: ann, REVIEWER: reviewer, ADMIN: admin, SITE_ADMIN: owner, "outsider": outsider}
    return {STRANGER: Client()} | {level: as_user(user) for level, user in cast.items()}


def test_every_route_refuses_strangers_outsiders_and_too_low_a_role(people):
    """Roles are nested, so the role just below a route's stands for the lower ones. Annotators try all, as they are
    to be kept blind."""
    tries = {
        STRANGER: lambda name, needs: True,
        "outsider": lambda name, needs: not name.startswith("admin:"),
        USER: lambda name, needs: needs == ANNOTATOR or name in OPEN_TO_OUTSIDERS,
        ANNOTATOR: lambda name, needs: not name.startswith("admin:"),
        REVIEWER: lambda name, needs: needs == ADMIN,
        ADMIN: lambda name, needs: needs == SITE_ADMIN,
    }
    faults = []
    for who, wanted in tries.items():
        level = USER if who == "outsider" else who
        for name, request, response, body, wrote in asked(people[who], wanted):
            allowed = level >= NEEDS.get(name, SITE_ADMIN) or (who == "outsider" and name in OPEN_TO_OUTSIDERS)
            if not allowed and (wrote or not is_refusal(response)):
                faults.append(f"{who} is let in: {name}, {request}, {response.status_code}")
            if (level < ANNOTATOR and WORD in body) or (level < REVIEWER and REVIEWERS_WORD in body):
                faults.append(f"{who} is shown too much: {name}, {request}")
    assert not faults, "\n".join(faults)


def test_every_route_lets_in_its_role_and_keeps_markup_as_text_under_a_strict_policy(people):
    """It shows too that the refusals above are not for want of something to find."""
    faults, unserved = [], {name for name, _ in routes() if NEEDS.get(name) != STRANGER and "admin:" not in name}
    for level in (ANNOTATOR, REVIEWER, ADMIN, SITE_ADMIN):

        def wanted(name, needs, level=level):
            return max(needs, ANNOTATOR) == level and ("admin:" not in name or name.endswith("_changelist"))

        for name, request, response, body, _ in asked(people[level], wanted):
            if not is_refusal(response):
                unserved.discard(name)
            if response.get("Content-Type", "").startswith("text/html") and MARKUP in body:
                faults.append(f"markup is live: {name}, {request}")
            policy = response["Content-Security-Policy"]
            assert "default-src 'self'" in policy and "unsafe" not in policy, request
            assert {"private", "no-store"} <= set(response["Cache-Control"].split(", ")), request
    assert not faults and not unserved, "\n".join([*faults, *unserved])


def test_a_key_too_large_for_the_database_is_not_found(owner, as_user):
    client = as_user(owner)
    for name, path in set(routes(key=10**18 - 1)) - set(routes()):
        if "admin:" not in name:
            assert client.get(path.replace("9" * 18, "9" * 30)).status_code == 404, name
