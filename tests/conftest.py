"""The fixed cast, a small corpus, and a real browser."""

import os
import shutil

import pytest
from django.contrib.auth.models import User
from django.test import Client
from hypothesis import settings

from annotation.models import Membership, Role
from tests.helpers import PASSWORD, add_vignettes
from tests.processes import Machine
from vignettes.models import Corpus

settings.register_profile("conjoin", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("conjoin")
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright runs an event loop in the tests' thread


@pytest.fixture
def corpus(db):
    return Corpus.objects.create(name="Ward")


def _member(name, corpus, role):
    user = User.objects.create_user(name, password=PASSWORD)
    Membership.objects.create(corpus=corpus, user=user, role=role)
    return user


@pytest.fixture
def owner(db):
    """The site's admin."""
    return User.objects.create_superuser("owner", password=PASSWORD)


@pytest.fixture
def reviewer(corpus):
    return _member("rita", corpus, Role.REVIEWER)


@pytest.fixture
def ann(corpus):
    return _member("ann", corpus, Role.ANNOTATOR)


@pytest.fixture
def bob(corpus):
    return _member("bob", corpus, Role.ANNOTATOR)


@pytest.fixture
def outsider(db):
    """The admin of another corpus, with no part in `corpus`."""
    return _member("olga", Corpus.objects.create(name="Elsewhere"), Role.ADMIN)


@pytest.fixture
def vignette(corpus):
    text = "His pulse is 96/min, and his skin is cool. Examination shows no rubs or gallops."
    return add_vignettes(corpus, text)[0]


@pytest.fixture
def as_user():
    """as_user(ann).get(...)"""

    def client_of(user):
        client = Client()
        client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
        return client

    return client_of


@pytest.fixture(scope="session")
def browser_type_launch_args():
    return {
        "executable_path": shutil.which("chromium") or shutil.which("chromium-browser"),
        "args": [
            "--disable-quic",
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
        ],
    }


@pytest.fixture
def browse(browser, live_server, as_user):
    """browse(ann) is a page of her own, logged in. A script error or a breach of the content policy fails the test."""
    contexts, faults = [], []

    def page_of(user=None):
        context = browser.new_context(base_url=live_server.url, viewport={"width": 1280, "height": 800})
        contexts.append(context)
        if user:
            session = as_user(user).cookies["sessionid"].value
            context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
        context.on("weberror", lambda error: faults.append(str(error.error)))
        context.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        return context.new_page()

    yield page_of
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def machine(tmp_path):
    """machine() has an empty site of its own; machine(DATABASE_URL=shared_database()) shares the test's."""
    machines = []

    def new_machine(**environment):
        machines.append(Machine(tmp_path / f"machine-{len(machines)}", **environment))
        return machines[-1]

    yield new_machine
    for each in machines:
        each.stop()
