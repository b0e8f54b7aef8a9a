"""The main job, as an admin does it: log in, label by keyboard, retrain, and read the result."""

from django.urls import reverse
from playwright.sync_api import expect

from annotation.importing import store_documents
from annotation.models import Suggestion
from pipeline.versions import live_version
from tests.browser.workbench import choose, press, saved_labels
from tests.helpers import PASSWORD, labelled_documents, run_jobs


def test_log_in_label_retrain_and_read_the_side_by_side_page(browse, owner, corpus, vignette):
    store_documents(corpus, labelled_documents(6))
    page = browse()
    page.goto("/")
    page.fill("[name=username]", "owner")
    page.fill("[name=password]", PASSWORD)
    press(page, "Enter")
    expect(page.get_by_role("button", name="Start")).to_be_focused()
    press(page, "Enter")
    page.wait_for_selector("#choices[data-ready]")
    shown = page.locator(".conjoined").all_text_contents()
    press(page, "Enter")
    choose(page, "nouns that share")
    expect(page.locator("#finished")).to_be_visible()
    accepted, chosen = saved_labels(page)
    assert (accepted.origin, accepted.sign_class_id) == ("accepted", accepted.sign.suggestion.label)
    assert "".join(shown) == "".join(vignette.text[slice(*span)] for span in accepted.conjoins if span)
    assert chosen.sign_class_id == "CLN"

    page.get_by_role("link", name="Models").click()
    page.get_by_role("button", name="Retrain").click()
    expect(page.get_by_text("Waiting its turn")).to_be_visible()
    run_jobs()
    expect(page.get_by_role("heading", name="Versions")).to_be_visible()
    if not live_version():  # so few test labels may leave it to the admin
        page.get_by_role("button", name="Promote").click()
    expect(page.locator(".badge", has_text="live")).to_be_visible()
    with page.expect_response("**/suggestions/") as fresh:
        page.goto(reverse("workbench", args=[vignette.pk]))
    assert fresh.value.ok and f"v{live_version().pk} " in Suggestion.objects.get(sign=chosen.sign).model

    page.goto(reverse("vignette", args=[vignette.pk]))
    passage = page.locator(".passage", has_text="gallops")
    expect(passage.locator(".simple li")).to_have_text(["Examination shows no rubs.", "Examination shows no gallops."])
    expect(passage.locator(".findings strong")).to_have_text(["rubs", "gallops"])
    expect(passage.locator(".polarity")).to_have_text(["absent", "absent"])
