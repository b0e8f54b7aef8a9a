"""Build a site of any size for timing: python -m tests.benchmarks.sites FOLDER VIGNETTES

Its vignettes are the starter corpus's sentences, shuffled. Three annotators have labelled nine tenths of them,
and differ now and then. Log in as owner, rita (a reviewer) or ann, with the password "benchmark".
"""

import os
import random
import sys
from dataclasses import replace

from conjoin.starter import starter_documents
from vignettes.document import SLOTS, Document, Sentence

PASSWORD = "benchmark"
SIGNS = 8
SLIP = 0.02


def shuffled_documents(count, seed=0, prefix="case"):
    rng = random.Random(seed)
    pool = [(d, s) for d in starter_documents() for s in d.sentences if s.keyed and d.text[s.end - 1] == "."]
    for n in range(count):
        document = Document(f"Case {seed}-{n + 1}.", f"{prefix}-{n + 1}")
        document.sentences.append(Sentence(0, len(document.text), "other", keyed=True))
        while len(document.signs) < SIGNS - 1:
            _append(document, *rng.choice(pool))
        yield document


def _append(document, source, sentence):
    shift = len(document.text) + 1 - sentence.start

    def moved(span):
        return span and (span[0] + shift, span[1] + shift)

    document.text += " " + source.text[sentence.start : sentence.end]
    document.sentences.append(replace(sentence, start=sentence.start + shift, end=sentence.end + shift))
    document.signs += [
        replace(s, start=s.start + shift, end=s.end + shift, left=moved(s.left), right=moved(s.right))
        for s in source.signs_in(sentence)
    ]
    document.findings += [
        replace(row, qualifiers=[moved(q) for q in row.qualifiers], **{s: moved(getattr(row, s)) for s in SLOTS})
        for row in source.findings_in(sentence)
    ]


def _as_labelled(document, rng):
    copy = document.unlabelled()
    copy.signs = [
        replace(s, label=rng.choice(["CMN1", "CIN", "CLN"])) if rng.random() < SLIP else s for s in document.signs
    ]
    return copy


def build(count):
    from django.contrib.auth.models import User

    from annotation.access import annotator_of
    from annotation.importing import store_documents
    from annotation.models import Membership, Role
    from vignettes.commands import migrate_if_needed
    from vignettes.models import Corpus

    migrate_if_needed()
    corpus, rng = Corpus.objects.create(name="Campaign", overlap=3), random.Random(0)
    User.objects.create_superuser("owner", password=PASSWORD)
    documents = list(shuffled_documents(count))
    store_documents(corpus, [replace(d, signs=d.unlabelled().signs) for d in documents])
    for name in ("rita", "ann", "bob", "cy"):
        user = User.objects.create_user(name, password=PASSWORD)
        Membership.objects.create(corpus=corpus, user=user, role=Role.REVIEWER if name == "rita" else Role.ANNOTATOR)
        if name != "rita":
            store_documents(corpus, [_as_labelled(d, rng) for d in documents[: count * 9 // 10]], annotator_of(user))


if __name__ == "__main__":
    import django

    os.environ |= {"CONJOIN_HOME": sys.argv[1], "DJANGO_SETTINGS_MODULE": "conjoin.settings"}
    django.setup()
    build(int(sys.argv[2]))
