from playwright.sync_api import expect


def test_the_api_reference_works_under_the_content_policy_with_nothing_from_elsewhere(browse, live_server, ann):
    page, fetched = browse(ann), []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto("/account/tokens/")
    page.get_by_label("What will use it?").fill("notebook")
    page.keyboard.press("Enter")
    expect(page.locator("#secret")).to_contain_text("conjoin_")
    page.get_by_role("link", name="API reference").click()
    page.get_by_text("/api/analyze/").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    page.locator(".live-responses-table", has_text="Examination shows no gallops.").wait_for()
    page.emulate_media(color_scheme="dark")
    page.get_by_role("tab", name="Schema").first.click()
    assert all(url.startswith((live_server.url, "blob:")) for url in fetched)
