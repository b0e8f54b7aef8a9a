"""Logins are throttled, and clinical text reaches no log and no other host."""

import io
import json
import logging
import shutil

import pytest
from django.test import Client
from django.urls import path

from conjoin import urls
from pipeline import jobs
from pipeline.models import Job
from tests.filled_site import TEXT, WORD
from tests.helpers import PASSWORD, run_jobs


@pytest.mark.parametrize("address", ["/login/", "/admin/login/"])
def test_logins_are_throttled_whatever_address_the_client_claims(owner, ann, address):
    def log_in(name, password, n=0):
        claim = {"X-Forwarded-For": f"192.0.2.{n}"}
        return Client().post(address, {"username": name, "password": password}, headers=claim).status_code

    assert [log_in("owner", "wrong", n) for n in range(8)] == [200] * 7 + [429]
    assert log_in("owner", PASSWORD) == 429
    assert Client().post("/login/", {"username": "ann", "password": PASSWORD}).status_code == 302


def quote_the_text(*arguments):
    try:
        int(TEXT)
    except ValueError as fault:
        raise KeyError(TEXT) from fault


urlpatterns = [path("faulty/", quote_the_text), *urls.urlpatterns]


@pytest.fixture
def log(monkeypatch):
    """What the site's own handler writes."""
    monkeypatch.delenv("CONJOIN_FULL_TRACEBACKS", raising=False)
    [console] = [handler for handler in logging.getLogger().handlers if handler.name == "console"]
    monkeypatch.setattr(console, "stream", io.StringIO())
    return console.stream


@pytest.mark.urls(__name__)
def test_a_faulty_page_logs_where_it_failed_but_no_message_query_or_form(ann, as_user, log):
    client = as_user(ann)
    client.raise_request_exception = False
    response = client.post(f"/faulty/?words={WORD}", {"text": TEXT})
    assert response.status_code == 500 and WORD not in response.text + log.getvalue()
    assert all(part in log.getvalue() for part in ("/faulty/", "quote_the_text", "ValueError", "KeyError"))


def test_a_faulty_job_leaves_no_text_in_the_log_or_its_record(db, log):
    jobs.start(quote_the_text, "Faulty")
    run_jobs()
    assert Job.objects.get().state == "failed" and "KeyError" in log.getvalue()
    assert WORD not in log.getvalue() + str(list(Job.objects.values()))


def test_a_fault_that_nothing_catches_prints_no_text(machine):
    script = (
        "import sys, threading; text = sys.stdin.read(); threading.Thread(target=int, args=[text]).start(); int(text)"
    )
    result = machine().run("shell", "--no-imports", "--command", script, input=TEXT)
    assert result.stderr.count("ValueError") == 2 and WORD not in result.stderr


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_analysis_by_every_library_opens_no_network_socket_and_leaves_nothing_behind(machine, tmp_path):
    """strace sees native code too. This system runs Stanza's tagger and parser, tokenizers and onnxruntime."""
    (home := tmp_path / "user").mkdir()
    site, calls = machine(HOME=str(home), XDG_CACHE_HOME=str(home), XDG_DATA_HOME=str(home)), tmp_path / "calls"
    strace = ["strace", "-f", "--seccomp-bpf", "-e", "trace=connect,sendto,sendmsg,sendmmsg,execve", "-o", calls]
    result = site.run("analyze", "-", "--classifier", "parser", input=TEXT, under=strace)
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout)["findings"] and WORD not in result.stderr
    assert "execve" in calls.read_text() and "AF_INET" not in calls.read_text()
    assert not list(home.iterdir())  # where onnxruntime's telemetry would keep its queue and the device's id
