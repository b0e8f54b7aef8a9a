"""Time every page and API route of a site made by ``sites``: python -m tests.benchmarks.routes FOLDER

Requests go through Django's whole stack in this process, as the site's admin. What they write is rolled back, so
the figures leave out the socket and the commit; ``serving`` times those. Prints one JSON object.
"""

import json
import os
import re
import statistics
import sys
import time
from uuid import uuid4

import django

REPEATS = 5
SLOW = 2.0  # seconds; a slower request is not repeated
TEXT = "Examination shows pallor and mild jaundice, but there are no rubs or gallops."


def filtered_pages(vignette):
    return [
        "/search/?corpus=1&words=tenderness",
        "/search/?corpus=1&words=nowhere",
        "/search/?corpus=1&sign_class=CMV4&annotator=1",
        "/search/?corpus=1&status=conflict&type=or",
        "/search/?corpus=1&status=unlabelled",
        "/corpora/vignettes/?q=nowhere&gold=some",
        f"/compare/?vignette={vignette.pk}",
        "/errors/?split=test",
        "/errors/?stage=classification&page=2",
        "/errors/confusions/?split=train",
        f"/annotate/{vignette.pk}/preview/?sign={vignette.signs.first().start}",
        f"/annotate/{vignette.pk}/conjoins/?sign={vignette.signs.first().start}&class=CIN",
        f"/annotate/{vignette.pk}/examples/?class=CMV4",
        f"/adjudicate/{vignette.signs.first().pk}/choice/?other=CIN",
        "/api/labels/?corpus=1&sign_class=CMV4&current=true",
        "/api/vignettes/?text=nowhere",
        "/api/templates/?finding=nowhere",
        *(f"/admin/{table}/" for table in ("vignettes/vignette", "annotation/label", "pipeline/template")),
    ]


def writes(user, vignette):
    """Each path with a form's fields, or with JSON as a string."""
    from annotation.work.outbox import owner_of

    sign, at = vignette.signs.first(), vignette.sentences.last().start
    change = {"kind": "label", "id": uuid4().hex, "sign": sign.pk, "label": "CIN", "seen": None}
    return {
        "/annotate/save/": json.dumps({"owner": owner_of(user), "changes": [change]}),
        **{f"/annotate/corpus/1/?{name}": {"queue": name} for name in ("order", "uncertain", "flagged", "comma-or")},
        f"/annotate/{vignette.corpus.vignettes.count() * 19 // 20}/following/": {"queue": "order"},
        f"/annotate/{vignette.pk}/mend/": {"at": at, "wanted": "false"},
        f"/annotate/{vignette.pk}/suggestions/": {},
        f"/adjudicate/{sign.pk}/": {"other": "CIN"},
        f"/signs/{sign.pk}/decide/": {"sign_class": "CIN"},
        f"/signs/{sign.pk}/flags/": {},
        "/search/relabel/1/": {"sign": f"{sign.pk}:", "sign_class": "CIN"},
        "/corpora/1/invitations/": {"role": 1},
        "/corpora/1/members/2/": {"role": 3},
        "/corpora/1/plan/": {"overlap": 3, "overlap_share": 99},
        "/corpora/import/": {"corpus": "New", "pasted": TEXT},
        "/guidelines/classes/CMV4/merge/": {"into": "CMV2"},
        "/guidelines/classes/CMV4/send-back/": {"corpus": 1},
        "/try/": {"text": TEXT},
        "/errors/trace/": {},
        "/models/retrain/": {"all": 1},
        "/models/base/promote/": {},
        "/api/analyze/": json.dumps({"text": TEXT}),
        "/api/labels/": json.dumps({"sign": sign.pk, "sign_class": "CIN"}),
        "/api/corpora/": json.dumps({"name": "New"}),
        "/api/corpora/1/vignettes/": json.dumps({"vignettes": [{"text": TEXT}]}),
        "/api/jobs/retrain/": "{}",
        "/api/versions/base/promote/": "{}",
    }


def timed(client, path, body=None):
    from django.db import connection, transaction

    runs, queries = [], []

    def count(execute, *arguments):
        queries.append(arguments[0])
        return execute(*arguments)

    while len(runs) <= REPEATS and (len(runs) < 2 or runs[-1] < SLOW):
        queries.clear()
        with transaction.atomic(), connection.execute_wrapper(count):
            start = time.perf_counter()
            as_json = {"content_type": "application/json"} if isinstance(body, str) else {}
            response = client.get(path) if body is None else client.post(path, body, **as_json)
            response.getvalue()
            runs.append(time.perf_counter() - start)
            transaction.set_rollback(True)
    return {
        "status": response.status_code,
        "first": runs[0],
        "then": statistics.median(runs[1:]),
        "queries": len(queries),
    }


def measure():
    from django.contrib.auth.models import User
    from django.test import Client

    from tests.routes import routes
    from vignettes.models import Vignette

    user, client = User.objects.get(username="owner"), Client(SERVER_NAME="localhost")
    client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
    vignette = Vignette.objects.filter(split="train", pk__gt=100).first()
    plain = [path for name, path in routes() if not name.startswith("admin:") and "/export/csv" not in path]
    results = {f"GET {path}": timed(client, path) for path in [*plain, *filtered_pages(vignette)]}
    results = {name: result for name, result in results.items() if result["status"] < 400}
    results |= {f"POST {path}": timed(client, path, body) for path, body in writes(user, vignette).items()}
    return {re.sub(r"\d{2,}", "N", name): result for name, result in results.items()}  # the same names at each size


if __name__ == "__main__":
    os.environ |= {"CONJOIN_HOME": sys.argv[1], "DJANGO_SETTINGS_MODULE": "conjoin.settings"}
    django.setup()
    print(json.dumps(measure()))
