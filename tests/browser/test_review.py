"""From a wrong template to its cause, to a better model, and back."""

import pytest
from playwright.sync_api import expect

from annotation.importing import store_documents
from pipeline import retraining
from pipeline.versions import live_version
from tests.helpers import add_vignettes, run_jobs
from vignettes.document import Finding
from vignettes.marking import text_document

pytestmark = pytest.mark.django_db(transaction=True)

EXAMINED = "Physical examination shows no rubs or gallops."


def case(id, split, label):
    """Every case has the same last sentence, so its neighbours outvote the encoder whatever its weights are."""
    document = text_document(f"This is {id}. {EXAMINED}", id, split)
    technique, rubs, gallops = (
        (at := document.text.index(words), at + len(words)) for words in ("Physical examination", "rubs", "gallops")
    )
    [sign] = document.signs
    sign.label, sign.left, sign.right = label, rubs, gallops
    if split == "test":
        document.sentences[-1].section, document.sentences[-1].keyed = "examination", True
        document.findings = [Finding(span, technique, polarity="absent") for span in (rubs, gallops)]
    return document


def test_a_wrong_template_is_followed_to_its_cause_and_mended(browse, owner, corpus):
    slips = [case(f"slip-{n}", "train", "COMB") for n in range(5)]
    store_documents(corpus, [*slips, case("held-out", "test", "CLN")])
    retraining.start_retrain(promote=True)
    run_jobs()
    first = live_version()
    page = browse(owner)

    page.goto("/errors/?split=test&kind=finding&stage=classification&q=gallops")
    wrong = page.locator("#errors tbody tr", has_text="COMB").first
    expect(wrong).to_contain_text("CLN taken for COMB")
    wrong.get_by_role("link", name="finding").click()
    system, key = page.locator(".column").all()
    expect(system.locator(".findings strong.wrong")).to_have_text(["rubs or gallops"])
    key.locator(".findings strong", has_text="gallops").hover()
    expect(system.locator(".original .lit")).to_have_text(["gallops"])
    expect(page.locator(".cause").first).to_contain_text("The cause is at “rubs or”: CLN was taken for COMB.")

    neighbours = page.locator(".voters li")
    expect(neighbours.locator(".class")).to_have_text(["COMB"] * 5)
    for n in range(5):
        neighbours.nth(n).get_by_label("Class of this neighbour").select_option("CLN")
        neighbours.nth(n).get_by_role("button", name="Relabel").click()
        expect(neighbours.nth(n)).to_contain_text("now CLN")

    page.get_by_role("navigation", name="Main").get_by_role("link", name="Models").click()
    page.get_by_role("button", name="Retrain").click()
    expect(page.get_by_text("Waiting its turn")).to_be_visible()
    run_jobs()
    page.get_by_role("link", name="See the result").click()
    expect(page.locator("#changes tbody tr")).to_have_count(1)
    expect(page.locator("#changes tbody tr")).to_contain_text("held-out")
    expect(page.locator("#changes .class")).to_have_text(["CLN", "COMB", "CLN"])

    page.get_by_role("button", name="Promote").click()
    roll_back = page.get_by_role("button", name=f"Roll back to {first}")
    expect(roll_back).to_be_visible()
    run_jobs()
    page.goto("/errors/?split=test&stage=classification")
    expect(page.get_by_text("No error matches")).to_be_visible()

    page.goto("/models/")
    roll_back.click()
    expect(page.get_by_text(f"{first} is live")).to_be_visible()
    run_jobs()
    page.goto("/errors/?split=test&kind=class")
    expect(page.locator("#errors tbody tr")).to_contain_text(["COMB"])


def test_compare_looks_on_through_the_list_until_the_systems_differ(browse, reviewer, corpus):
    add_vignettes(corpus, *(f"He is {age} years old." for age in range(30, 37)), EXAMINED)
    page = browse(reviewer)
    page.goto("/compare/?b=ignore%2Blearned&show=between")
    expect(page.get_by_text("8 vignettes compared")).to_be_visible()
    expect(page.locator("article")).to_have_count(1)
    page.locator(".column").first.locator(".findings strong").last.focus()
    expect(page.locator(".original .lit")).to_have_text(["gallops"] * 3)
