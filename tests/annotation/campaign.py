"""Small steps that the tests of a campaign's pages share."""

from annotation.models import Standing
from annotation.team import set_plan
from tests.helpers import add_vignettes, label
from vignettes.models import Sign


def signs_of(corpus, *texts, overlap=2, split="train"):
    """Add the texts for that many annotators each, and return their signs in order."""
    set_plan(corpus, overlap=overlap, overlap_share=100, blind_test=True)
    vignettes = add_vignettes(corpus, *texts, split=split)
    return list(Sign.objects.filter(vignette__in=vignettes).order_by("vignette", "start"))


def cases(count, first=0):
    """Texts with one sign each, in the same words."""
    return [f"Case {n}. There are no rubs or gallops." for n in range(first, first + count)]


def label_all(user, signs, names, **options):
    for sign, name in zip(signs, names.split(), strict=True):
        label(user, sign, name, **options)


def gold_of(*signs):
    gold = dict(Standing.objects.values_list("sign", "gold"))
    return [gold.get(sign.pk) for sign in signs]


def span_of(sign, words):
    start = sign.vignette.text.index(words)
    return start, start + len(words)
