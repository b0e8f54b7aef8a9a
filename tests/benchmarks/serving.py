"""Time a real server over HTTP: restarting, opening a vignette and saving a label, ours and doccano's alike."""

import json
import os
import re
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

import requests

from tests.benchmarks.sites import PASSWORD, shuffled_documents
from tests.processes import free_port, http_client, wait_for

SAMPLES = 120


def median_time(action, items):
    def seconds(item):
        start = time.perf_counter()
        action(item)
        return time.perf_counter() - start

    return statistics.median(map(seconds, items))


@contextmanager
def started(commands, environment, first_page):
    """Yields the seconds until the first page was served, and a client."""
    start, client = time.perf_counter(), http_client()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    processes = [subprocess.Popen(list(map(str, c)), env=os.environ | environment, **quiet) for c in commands]

    def answers():
        with suppress(requests.ConnectionError):
            return client.get(first_page).ok

    def on_response(response, **options):
        response.raise_for_status()
        client.headers["X-CSRFToken"] = response.cookies.get("csrftoken") or client.headers.get("X-CSRFToken")

    try:
        client.hooks["response"].append(on_response)
        wait_for(answers)
        yield time.perf_counter() - start, client
    finally:
        for process in processes:
            process.terminate()
            process.wait()


def conjoin(home):
    """An annotator is handed vignettes from the queue, and labels the first sign of each."""
    site = f"http://127.0.0.1:{(port := free_port())}"
    serve = [sys.executable, "-m", "conjoin", "serve", "--port", port]
    with started([serve], {"CONJOIN_HOME": str(home)}, f"{site}/login/") as (restart, client):
        page = client.post(f"{site}/login/", {"username": "ann", "password": PASSWORD}).text
        owner, sheets = re.search(r'data-owner="(.+?)"', page)[1], []
        first = int(re.search(r"/annotate/(\d+)/", client.post(f"{site}/annotate/corpus/1/").url)[1])

        def following(_):
            held = [sheet["id"] for sheet in sheets] or [first]
            sheets.append(client.post(f"{site}/annotate/{held[-1]}/following/", {"held": held}).json()["sheet"])

        def save(sheet):
            sign = sheet["signs"][0]
            change = {"kind": "label", "id": uuid4().hex, "sign": sign["id"], "label": "CIN", "seen": sign.get("seen")}
            answer = client.post(f"{site}/annotate/save/", json={"owner": owner, "changes": [change]})
            assert answer.json() == {"results": [{}]}

        time.sleep(8)  # the worker's start and the warm-up are not billed to the first requests
        return {
            "restart": restart,
            "take the next vignette": median_time(following, range(SAMPLES // 2)),
            "open a vignette": median_time(
                lambda pk: client.get(f"{site}/annotate/{pk}/", headers={"Accept": "application/json"}),
                range(100, 100 + SAMPLES),
            ),
            "save a label": median_time(save, sheets),
        }


def doccano(venv, home, size):
    """The same texts and labels, in doccano 1.8 on SQLite, under its own gunicorn with two workers."""
    site, programs = f"http://127.0.0.1:{(port := free_port())}", Path(venv) / "bin"
    environment = {"DOCCANO_HOME": str(home), "STANDALONE": "True", "MEDIA_ROOT": str(home / "media")}
    environment |= {
        "DATABASE_URL": f"sqlite:///{home}/db.sqlite3",
        "DJANGO_SETTINGS_MODULE": "config.settings.production",
    }
    home.mkdir()
    for step in (["init"], ["createuser", "--password", PASSWORD]):
        subprocess.run([programs / "doccano", *step], env=os.environ | environment, capture_output=True, check=True)
    backend = next(Path(venv).glob("lib/*/site-packages/backend"))
    web = [programs / "gunicorn", "--bind", f"127.0.0.1:{port}", "--workers", 2, "--chdir", backend, "config.wsgi"]
    with started([web, [programs / "doccano", "task", "--concurrency", 1]], environment, site) as (restart, client):
        client.post(f"{site}/v1/auth/login/", json={"username": "admin", "password": PASSWORD})
        project, spans = _doccano_project(client, site, size), []

        def open_example(n):
            """Its page makes these three requests."""
            example = client.get(f"{project}/examples", params={"limit": 1, "offset": n}).json()["results"][0]["id"]
            spans.append((example, client.get(f"{project}/examples/{example}/spans").json()[0]["id"]))
            client.get(f"{project}/examples/{example}/relations")

        label = client.get(f"{project}/span-types").json()[0]["id"]
        return {
            "restart": restart,
            "open a vignette": median_time(open_example, range(100, 100 + SAMPLES)),
            "save a label": median_time(
                lambda at: client.patch(f"{project}/examples/{at[0]}/spans/{at[1]}", json={"label": label}), spans
            ),
        }


def _doccano_project(client, site, size):
    kind = {"project_type": "SequenceLabeling", "resourcetype": "SequenceLabelingProject"}
    made = client.post(f"{site}/v1/projects", json={"name": "Campaign", "description": "Timing"} | kind).json()
    project = f"{site}/v1/projects/{made['id']}"
    rows = ({"text": d.text, "label": [[s.start, s.end, s.label] for s in d.signs]} for d in shuffled_documents(size))
    file = ("corpus.jsonl", "\n".join(map(json.dumps, rows)))
    upload = client.post(f"{site}/v1/fp/process/", files={"filepond": file}, data={"filepond": "{}"}).text
    options = {"format": "JSONL", "task": "SequenceLabeling", "column_data": "text", "column_label": "label"}
    task = client.post(f"{project}/upload", json={"uploadIds": [upload], **options}).json()["task_id"]
    wait_for(lambda: client.get(f"{site}/v1/tasks/status/{task}").json()["ready"])
    return project
