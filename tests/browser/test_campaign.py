"""A small campaign in a real browser, from invitation to exported gold."""

import json

from django.urls import reverse
from playwright.sync_api import expect

from annotation.models import Label
from tests.browser.workbench import choose, press
from tests.helpers import PASSWORD, add_vignettes

TEXTS = ["There are no rubs or gallops. Her pulse is weak, and her skin is cool.", "He has a fever and a dry cough."]


def invited(lead, newcomer, name, role):
    lead.get_by_label("Role", exact=True).select_option(label=role)
    with lead.expect_navigation():
        lead.get_by_role("button", name="Make a link").click()
    newcomer.goto(lead.get_by_label("Copy this link").input_value())
    newcomer.get_by_label("Username").fill(name)
    for field in newcomer.locator("[type=password]").all():
        field.fill(PASSWORD)
    newcomer.get_by_role("button", name="Create account").click()
    expect(newcomer.get_by_text("You have joined Ward.")).to_be_visible()
    return newcomer


def label_everything(page, *names):
    page.get_by_role("button", name="Start").click()
    for name in names:
        page.wait_for_selector("#choices[data-ready]")
        choose(page, name)
    page.wait_for_selector("#finished")
    page.wait_for_selector("#outbox[data-state=saved]", state="attached")


def test_a_campaign_runs_from_invitation_to_exported_gold(browse, owner, corpus):
    add_vignettes(corpus, *TEXTS, split="test")
    lead = browse(owner)
    lead.goto(reverse("corpus", args=[corpus.pk]))
    lead.get_by_label("Annotators for each shared vignette").fill("2")
    lead.get_by_role("button", name="Save").click()
    expect(lead.locator("#notices")).to_contain_text("Saved")
    cast = {"ann": "Annotator", "bob": "Annotator", "rita": "Reviewer"}
    ann, bob, rita = (invited(lead, browse(), name, role) for name, role in cast.items())

    label_everything(ann, "CLN", "CCV", "CMN1")
    label_everything(bob, "COMB", "CCV", "CIN")
    lead.get_by_role("link", name="Agreement").click()
    expect(lead.locator("#kappa")).to_contain_text("0.250")

    rita.get_by_role("link", name="Adjudicate").click()
    expect(rita.get_by_label("Choice 1").get_by_role("listitem")).to_have_text(
        ["There are no rubs.", "There are no gallops."], timeout=30_000
    )
    expect(rita.get_by_label("Choice 2")).to_contain_text("Not split here")
    press(rita, "2")
    expect(rita.get_by_label("The text")).to_contain_text("dry cough")
    press(rita, "u")
    expect(rita.locator("#notices")).to_have_text("Took back COMB.")
    press(rita, "n")
    rita.keyboard.type("2 denials")
    press(rita, "Enter", "1")
    expect(rita.get_by_label("The text")).to_contain_text("dry cough")
    press(rita, "c")
    rita.keyboard.type("CMN3")
    expect(rita.locator("#other-outcome")).to_contain_text("cough")
    press(rita, "Enter")
    expect(rita.locator("#finished")).to_be_visible()
    assert list(Label.objects.current().filter(decisive=True).order_by("pk").values_list("sign_class", "note")) == [
        ("CLN", "2 denials"),
        ("CMN3", ""),
    ]

    rita.get_by_role("link", name="Search").click()
    rita.get_by_label("Row 3 is CMN3").fill("cmn1")
    press(rita, "Enter")
    expect(rita.get_by_label("Row 3 is CMN1")).to_be_focused()
    rita.get_by_label("New class for many signs").select_option("NONE")
    rita.get_by_role("button", name="Change all 3").click()
    rita.get_by_role("button", name="Undo: Relabelled as NONE").click()
    expect(rita.locator("#notices")).to_have_text("Put back 3.")

    lead.goto(reverse("corpus", args=[corpus.pk]))
    expect(lead.get_by_text("3 of 3 signs have gold")).to_be_visible()
    lead.get_by_role("link", name="Export").click()
    with lead.expect_download() as download:
        lead.get_by_label("Download Corpus JSONL").click()
    exported = [json.loads(line) for line in download.value.path().read_text().splitlines()]
    assert [[sign["label"] for sign in row["signs"]] for row in exported] == [["CLN", "CCV"], ["CMN1"]]
