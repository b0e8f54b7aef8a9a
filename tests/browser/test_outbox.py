"""No key is lost. Test-split vignettes serve here, since their digits always mean the same classes."""

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from annotation.models import Flag, Label, Membership
from tests.browser.workbench import choose, open_workbench, press, saved_classes, saved_labels
from tests.helpers import PASSWORD, add_vignettes

# Playwright's own routes miss the request that a page sends as it closes.
UNPLUGGABLE = """
    const plugged = fetch;
    fetch = (...request) => (document.cookie.includes("unplugged") ? Promise.reject() : plugged(...request));
"""
DIGITS = dict(zip("123456789", ("CMN1", "CCV", "CMV1", "CLN", "CIN", "CMA1", "CLA", "CMV5", "CMN2"), strict=True))


@pytest.fixture
def blind(corpus):
    return add_vignettes(corpus, "Red and hot. " * 6, "Cold and damp. " * 6, split="test")


def test_ten_quick_keys_on_a_slow_link_are_ten_labels_in_order(browse, ann, blind):
    page, held = browse(ann), []
    with page.expect_response("**/following/") as following:
        open_workbench(page, blind[0])
    following.value.finished()
    page.route("**/annotate/**", lambda route: held.append(route))
    press(page, *"1234567891")
    expect(page.locator("#outbox")).to_have_text("sending 10 …")
    expect(page.locator("#place")).to_have_text("vignette 2 of 2")
    for route in held:
        route.continue_()
    page.unroute("**/annotate/**")
    signs = [sign.pk for vignette in blind for sign in vignette.signs.order_by("start")]
    expected = [(sign, DIGITS[digit], "blind") for sign, digit in zip(signs, "1234567891", strict=False)]
    assert [(row.sign_id, row.sign_class_id, row.origin) for row in saved_labels(page)] == expected
    assert page.evaluate("localStorage.length") == 0


def test_unsent_labels_outlast_a_reload_an_expired_login_and_another_user(browse, ann, bob, blind):
    def log_in(user):
        page.goto(f"/login/?next=/annotate/{blind[0].pk}/")
        page.fill("[name=username]", user.username)
        page.fill("[name=password]", PASSWORD)
        press(page, "Enter")
        page.wait_for_selector("#choices[data-ready]")

    page = browse(ann)
    page.add_init_script(UNPLUGGABLE)
    open_workbench(page, blind[0]).evaluate("document.cookie = 'unplugged=1'")
    press(page, "1", "2")
    expect(page.locator("#outbox")).to_contain_text("2 unsent, kept in this browser: the server cannot be reached")
    assert "Red" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    page.reload()
    expect(page.locator("#tally")).to_have_text("2 of 6 signs")
    Session.objects.all().delete()
    page.context.clear_cookies(name="unplugged")
    press(page, "3")
    expect(page.get_by_role("link", name="Log in again")).to_be_visible()
    log_in(bob)
    assert saved_classes(page) == []
    log_in(ann)
    assert saved_classes(page) == ["CMN1", "CCV", "CMV1"]
    assert set(Label.objects.values_list("annotator__user", flat=True)) == {ann.pk}


def test_two_tabs_never_overwrite_each_other_in_silence(browse, ann, blind):
    first = open_workbench(browse(ann), blind[0])
    second = open_workbench(first.context.new_page(), blind[0])
    press(first, "1")
    assert saved_classes(first) == ["CMN1"]
    press(second, "2", "3")
    expect(second.locator("#outbox")).to_have_text("1 not saved")
    expect(second.locator(".sign").first).to_have_attribute("data-label", "CMN1")
    assert [row.sign_class_id for row in Label.objects.order_by("pk")] == ["CMN1", "CMV1"]
    second.get_by_role("button", name="Use CCV instead").click()
    assert saved_classes(second) == ["CMV1", "CCV"]

    Membership.objects.filter(user=ann).delete()
    press(second, "4")
    expect(second.locator("#refusals")).to_contain_text("Your label CLN was not saved")


def test_a_correction_is_there_after_leaving_at_once(browse, ann, vignette):
    page = open_workbench(browse(ann), vignette)
    choose(page, "CMV6")
    page.goto("about:blank")
    open_workbench(page, vignette)
    expect(page.locator(".sign").first).to_have_attribute("data-label", "CMV6")
    assert [(row.sign_class_id, row.origin) for row in saved_labels(page)] == [("CMV6", "chosen")]


def test_undo_goes_back_through_vignettes_skips_flags_and_a_reload(browse, ann, corpus):
    vignettes = add_vignettes(corpus, "Red and hot.", "Cold and damp.", "Pale and wan.", split="test")
    page = open_workbench(browse(ann), vignettes[0])
    press(page, "1")
    expect(page.locator("#text")).to_have_text("Cold and damp.")
    press(page, "f")
    page.fill("#comment", "<b>odd</b>")
    press(page, "Enter")
    expect(page.locator("#flags")).to_contain_text("<b>odd</b>")
    press(page, ">")
    expect(page.locator("#text")).to_have_text("Pale and wan.")
    assert saved_classes(page) == ["CMN1"]
    assert vignettes[1].assignments.get().state == "skipped"
    page.reload()
    for text in ("Cold and damp.", "Cold and damp.", "Red and hot."):
        page.wait_for_selector("#choices[data-ready]")
        press(page, "Control+z")
        expect(page.locator("#text")).to_have_text(text)
    assert saved_classes(page) == []
    assert vignettes[1].assignments.get().state == "open" and Flag.objects.get().resolved
    press(page, "2")
    expect(page.locator("#text")).to_have_text("Cold and damp.")
    assert saved_classes(page) == ["CCV"]


def test_an_undo_shows_even_if_it_is_saved_before_its_vignette_arrives(browse, ann, corpus):
    first, _ = add_vignettes(corpus, "Red and hot.", "Cold and damp.", split="test")
    page = open_workbench(browse(ann), first)
    press(page, "1")
    expect(page.locator("#text")).to_have_text("Cold and damp.")
    assert saved_classes(page) == ["CMN1"]
    page.reload()
    page.wait_for_selector("#choices[data-ready]")
    outdated = page.request.get(f"/annotate/{first.pk}/", headers={"Accept": "application/json"})
    held = []
    page.route(f"**/annotate/{first.pk}/?*", lambda route: held.append(route))
    press(page, "Control+z")
    assert saved_classes(page) == []
    held[0].fulfill(response=outdated)
    expect(page.locator("#text")).to_have_text("Red and hot.")
    press(page, "2")
    assert saved_classes(page) == ["CCV"]
