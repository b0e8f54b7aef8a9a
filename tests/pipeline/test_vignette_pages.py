from django.urls import reverse

from annotation.access import annotator_of
from annotation.keys import record_key
from tests.helpers import add_vignettes, label
from tests.reading import texts_of
from vignettes.document import Finding, Sentence


def test_the_page_follows_the_gold(as_user, reviewer, vignette):
    sign, url = vignette.signs.get(type="or"), reverse("vignette", args=[vignette.pk])
    spans = {"left": (sign.start - 5, sign.start - 1), "right": (sign.end + 1, sign.end + 8)}
    label(reviewer, sign, "CLN", decisive=True, **spans)
    assert "Examination shows no gallops." in texts_of(as_user(reviewer).get(url), ".simple li")
    label(reviewer, sign, "COMB", decisive=True, **spans)
    assert "Examination shows no rubs or gallops." in texts_of(as_user(reviewer).get(url), ".simple li")


def test_a_complete_key_stands_in_for_the_extractor(as_user, reviewer, vignette):
    last = vignette.sentences.order_by("start").last()
    row = Finding((last.start + 12, last.start + 17), polarity="uncertain")
    record_key(
        vignette, Sentence(last.start, last.end, "examination", True), [row], annotator_of(reviewer), decisive=True
    )
    page = as_user(reviewer).get(reverse("vignette", args=[vignette.pk]))
    assert texts_of(page, f"#at-{last.start} .findings li") == ["shows uncertain"]


def test_only_reviewers_of_the_corpus_may_read_it(as_user, ann, outsider, vignette):
    url = reverse("vignette", args=[vignette.pk])
    assert [as_user(user).get(url).status_code for user in (ann, outsider)] == [403, 404]
    assert as_user(ann).get(reverse("vignettes")).status_code == 403
    assert not texts_of(as_user(outsider).get(reverse("vignettes"), {"corpus": vignette.corpus_id}), "tbody th")


def test_markup_stays_text_and_offsets_count_code_points(as_user, reviewer, corpus):
    [vignette] = add_vignettes(corpus, "😀 He has <b>fever</b> and cough.")
    page = as_user(reviewer).get(reverse("vignette", args=[vignette.pk]))
    assert "<b>fever</b>" in texts_of(page, ".original")[0]
    assert texts_of(page, '.original [data-at="26-31"]') == ["cough"]


def test_the_list_is_filtered(as_user, reviewer, corpus, vignette):
    [other] = add_vignettes(corpus, "She has a rash and a fever.", split="test")
    label(reviewer, vignette.signs.first(), "CCV", decisive=True)

    def listed(**query):
        return texts_of(as_user(reviewer).get(reverse("vignettes"), query), "tbody th")

    assert listed() == [vignette.source_id, other.source_id]
    assert listed(q="RASH") == listed(split="test") == listed(gold="none") == [other.source_id]
    assert listed(gold="some", corpus=corpus.pk) == [vignette.source_id]
    assert listed(corpus="x") == listed(q="\0") == []
