"""Loading what a server's first requests would otherwise wait for."""

import threading

from django.db import connection

from annotation.curation.slips import unlike
from annotation.votes import votes_in
from pipeline.engine.analysis import analyze
from pipeline.versions import live_model
from vignettes.marking import text_document
from vignettes.models import Corpus

DELAY = 1.0  # seconds, so that the first page comes first
CORPORA = 3  # the newest


def warm_up_soon() -> None:
    timer = threading.Timer(DELAY, _warm_up)
    timer.daemon = True
    timer.start()


def _warm_up() -> None:
    try:
        analyze([text_document("Examination shows no rubs or gallops.")], live_model())
        for corpus in Corpus.objects.order_by("-pk")[:CORPORA]:
            votes_in(corpus)
            unlike(corpus, 1)
        live_model().paper.tables()  # imports scikit-learn, for Compare
    finally:
        connection.close()
