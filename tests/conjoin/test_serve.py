"""The first start, and a start behind a proxy."""

import os
import re
import signal
import stat
import subprocess

import pytest
from axes.models import AccessAttempt
from django.core.management import call_command
from django.core.management.base import SystemCheckError

from pipeline.models import Worker
from tests.helpers import PASSWORD
from tests.processes import http_client, shared_database, wait_for

SITE = "https://conjoin.example.org"
KEY = "a long key that is used only in this test, 0123456789"


def test_the_first_start_has_a_key_of_its_own_and_no_way_in_but_a_one_time_link(machine):
    site, client = machine(), http_client()
    site.home.mkdir(mode=0o755)
    _, url = site.serve("--no-worker")
    [link] = re.findall(rf"{url}/setup/\S+", site.log.read_text())
    assert len((site.home / "secret-key").read_text()) > 50
    secrets = [site.home / "secret-key", *site.home.glob("conjoin.sqlite3*")]
    assert {stat.S_IMODE(file.stat().st_mode) for file in secrets} == {0o600}
    assert client.get(url).url.startswith(f"{url}/login/")
    assert client.get(link[:-4] + "xyz/").status_code == 404

    def create(name):
        form = {"username": name, "password1": PASSWORD, "password2": PASSWORD}
        return client.post(link, form | {"csrfmiddlewaretoken": client.cookies["csrftoken"]})

    assert "Starter" in create("lead").text
    assert create("second").status_code == 404
    assert client.get(f"{url}/admin/auth/user/").text.count('class="field-username"') == 1
    assert "DEBUG" not in client.get(f"{url}/nowhere/").text


@pytest.mark.django_db(transaction=True)
def test_a_dead_worker_is_replaced_and_none_outlives_its_server(machine, owner):
    server, url = machine(DATABASE_URL=shared_database()).serve()
    first = wait_for(Worker.objects.first)
    assert http_client().get(f"{url}/health/").json() == {"database": True, "worker": True}
    os.kill(first.pid, signal.SIGKILL)
    second = wait_for(Worker.objects.exclude(pk=first.pk).first)
    server.kill()
    wait_for(lambda: not is_running(second.pid))


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return state and not state.startswith("Z")


def test_the_documented_deployment_passes_djangos_checks(machine):
    result = machine(CONJOIN_URL=SITE, CONJOIN_SECRET_KEY=KEY).run("check", "--deploy", "--fail-level", "WARNING")
    assert "no issues (0 silenced)" in result.stdout, result.stderr


@pytest.mark.parametrize("address", ["conjoin.example.org", "https://example.org/conjoin"])
def test_a_wrong_address_is_reported_before_serving(settings, address):
    settings.SITE_URL = address
    with pytest.raises(SystemCheckError, match="CONJOIN_URL"):
        call_command("check", tag=["conjoin"])


@pytest.mark.django_db(transaction=True)
def test_behind_a_proxy_logins_are_throttled_by_the_real_client(machine, owner):
    _, url = machine(DATABASE_URL=shared_database(), CONJOIN_URL=SITE, CONJOIN_SECRET_KEY=KEY).serve("--no-worker")
    client, token = http_client(), "t" * 32

    def through_proxy(address, scheme="https", **form):
        headers = {"Host": "conjoin.example.org", "Origin": SITE, "Cookie": f"csrftoken={token}"}
        headers |= {"X-Forwarded-Proto": scheme, "X-Forwarded-For": address}
        method, form = "POST" if form else "GET", form and form | {"csrfmiddlewaretoken": token}
        return client.request(method, f"{url}/login/", data=form, headers=headers, allow_redirects=False)

    assert through_proxy("192.0.2.1", "http").headers["Location"] == f"{SITE}/login/"
    page = through_proxy("192.0.2.1")
    assert page.status_code == 200 and "Strict-Transport-Security" in page.headers
    assert "Secure" in page.headers["Set-Cookie"]
    through_proxy("198.51.100.9, 192.0.2.1", username="owner", password="wrong")  # the client wrote the first
    assert AccessAttempt.objects.get().ip_address == "192.0.2.1"
    AccessAttempt.objects.update(failures_since_start=7)
    tries = [through_proxy(at, username="owner", password="wrong").status_code for at in ("192.0.2.1", "192.0.2.2")]
    assert tries == [429, 200]
