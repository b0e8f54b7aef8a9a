"""axe finds no serious fault on the main pages, light or dark."""

from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse

from annotation.importing import store_documents
from annotation.models import Role
from annotation.team import invite
from annotation.work.labelling import flag_sign
from tests.annotation.campaign import label_all, signs_of
from tests.helpers import labelled_documents, run_jobs

PLAIN = ["annotate", "practice", "adjudicate", "search", "unlike", "guidelines", "corpora", "vignettes", "import"]
PLAIN += ["compare", "errors", "try", "models", "gazetteers", "reports", "tokens"]
AS_IT_LOOKS = {"runOnly": ["color-contrast", "link-in-text-block"]}  # all that the dark scheme can change


def faults_on(page, url):
    page.emulate_media(color_scheme="light")
    assert page.goto(url, wait_until="networkidle" if url.startswith(("/annotate/", "/adj")) else "load").ok, url
    found = Axe().run(page).response["violations"]
    page.emulate_media(color_scheme="dark")
    found += page.evaluate("(options) => axe.run(options).then((results) => results.violations)", AS_IT_LOOKS)
    serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
    return [f"{url}: {fault['id']} at {fault['nodes'][0]['html'][:150]}" for fault in serious]


def test_the_main_pages_have_no_serious_fault(browse, owner, ann, bob, corpus):
    documents = labelled_documents(2)
    documents[0].split = "test"
    store_documents(corpus, documents)
    signs = signs_of(corpus, "There are no rubs or gallops. Her pulse is weak, and her skin is cool.")
    label_all(ann, signs, "CLN CCV")
    label_all(bob, signs, "CIN CCV")
    flag_sign(bob, signs[0], "One word each?")
    run_jobs()
    urls = [reverse(name) for name in PLAIN] + [reverse("sign", args=[signs[0].pk]), reverse("class", args=["CLN"])]
    urls += [reverse(name, args=[signs[0].vignette_id]) for name in ("workbench", "key_editor", "vignette")]
    urls += [reverse(name, args=[corpus.pk]) for name in ("corpus", "export", "agreement")]
    urls += [reverse("agreement", args=[corpus.pk], query={"show": "confusions"})]
    member, stranger = browse(owner), browse()
    faults = [fault for url in urls for fault in faults_on(member, url)]
    for url in (reverse("login"), reverse("join", args=[invite(owner, corpus, Role.ANNOTATOR)])):
        faults += faults_on(stranger, url)
    assert not faults, "\n".join(faults)
