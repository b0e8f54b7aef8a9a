"""Labelling in a real browser."""

from django.urls import reverse
from playwright.sync_api import expect

from annotation.documents import gold_documents
from annotation.importing import store_documents
from annotation.models import Label
from tests.browser.workbench import choose, open_workbench, press, saved_classes, saved_labels
from tests.helpers import add_vignettes, labelled_documents
from vignettes.models import Corpus

SCRIPT_LIMIT = 100_000


def word(page, text):
    return page.locator("#text").get_by_text(text, exact=True)


def conjoins(label):
    return [span and label.sign.vignette.text[span[0] : span[1]] for span in label.conjoins]


def test_conjoins_land_on_the_right_characters_after_emoji_and_crlf(browse, ann, corpus):
    text = "👩‍⚕️ Seen 😀.\r\n\r\nHe has a 🔥 red rash,\r\nand dry skin today. No <b>rubs</b> or loud gallops."
    [vignette] = add_vignettes(corpus, text, split="test")
    page = open_workbench(browse(ann), vignette)
    assert page.locator("#text").text_content() == text
    assert page.locator(".sign").all_text_contents() == [",\r\nand", "or"]
    press(page, *["Shift+ArrowUp"] * 5, "Shift+ArrowDown", "Shift+ArrowRight", "Shift+ArrowRight", "1")
    word(page, "rubs").click()
    word(page, "gallops").click()
    press(page, "5")
    assert [conjoins(row) for row in saved_labels(page)] == [
        ["a 🔥 red rash", "dry skin"],
        ["rubs</b>", "loud gallops"],
    ]
    press(page, "ArrowLeft", "Shift+ArrowLeft", "ArrowLeft")
    assert conjoins(saved_labels(page)[-1]) == ["rubs</b>", "loud"]


def test_typing_reaches_a_class_and_saves_only_the_conjoins_on_show(browse, ann, vignette):
    page = open_workbench(browse(ann), vignette)
    page.route("**/conjoins/*", lambda route: route.abort())
    choose(page, "unlike")
    page.unroute("**/conjoins/*")
    page.keyboard.type("single nouns")
    expect(page.locator("#definition")).to_contain_text("CLN")
    expect(page.locator(".conjoined")).to_have_text(["rubs", "gallops"])
    press(page, "Enter")
    first, second = saved_labels(page)
    assert (first.sign_class_id, second.sign_class_id, conjoins(second)) == ("CMM1", "CLN", ["rubs", "gallops"])
    assert conjoins(first) == [None, None] or "CMM1" in dict(first.sign.suggestion.ranking)
    expect(page.locator("#preview")).to_contain_text("Examination shows no gallops.")
    press(page, "u")
    expect(page.locator("#tally")).to_have_text("1 of 2 signs")
    assert saved_classes(page) == ["CMM1"]
    scripts = "performance.getEntriesByType('resource').filter((r) => r.name.includes('.js'))"
    assert sum(page.evaluate(f"{scripts}.map((r) => r.decodedBodySize)")) < SCRIPT_LIMIT


def test_a_5000_word_text_has_every_sign_and_its_breaks_can_be_mended(browse, ann, corpus):
    [vignette] = add_vignettes(corpus, "She has had fever, chills and cough since last week. " * 500, split="test")
    page = browse(ann)
    page.route("**/preview/*", lambda route: route.abort())
    open_workbench(page, vignette, sign=vignette.signs.order_by("start").last().start)
    expect(page.locator(".sign")).to_have_count(1000)
    expect(page.locator(".sign.open")).to_be_in_viewport()
    press(page, "|", "Enter")
    expect(page.locator(".sentence")).to_have_count(499)
    press(page, "Escape", "1")
    assert saved_classes(page) == ["CMN1"] and vignette.sentences.count() == 499


def test_the_practice_round_gives_each_answer_and_saves_nothing(browse, ann):
    store_documents(Corpus.objects.create(name="Starter", is_starter=True), labelled_documents(3))
    page = browse(ann)
    page.goto(reverse("annotate"))
    page.get_by_role("link", name="Take the practice round").click()
    page.wait_for_selector("#choices[data-ready]")
    count = int(page.inner_text("#place").split()[-1])
    for _ in range(count):
        choose(page, "CMN1")
        expect(page.locator("#feedback")).to_contain_text("or a bare noun")
        press(page, "Enter")
    expect(page.locator("#score")).to_have_text(f"You got 1 of {count}")
    assert not Label.objects.votes().exists()


def test_a_reviewer_keys_a_sentence_by_selecting_words(browse, reviewer, corpus):
    [vignette] = add_vignettes(corpus, "He is 40. No pitting edema of the left ankle or foot.", split="test")
    page = browse(reviewer)
    page.goto(reverse("key_editor", args=[vignette.pk]))
    expect(page.locator("#place")).to_have_text("0 of 2 sentences saved")
    press(page, "1", "Enter", "ArrowRight", "ArrowRight", "n", "p", "ArrowLeft", "q")
    word(page, "left").click()
    press(page, "Shift+ArrowRight", "l", "d")
    word(page, "foot").click()
    press(page, "l", "x", "u", "Enter")
    expect(page.locator("#place")).to_have_text("2 of 2 sentences saved")
    [gold] = gold_documents([vignette])
    assert [(sentence.section, sentence.keyed) for sentence in gold.sentences] == [
        ("basic", True),
        ("examination", True),
    ]
    rows = [
        (r.words("finding", gold.text), r.words("location", gold.text), r.qualifiers, r.polarity) for r in gold.findings
    ]
    assert rows == [("edema", place, [(13, 20)], "absent") for place in ("left ankle", "foot")]
