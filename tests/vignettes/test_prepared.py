import pytest

from tests.helpers import add_vignettes
from vignettes.models import Sign
from vignettes.prepared import prepared


def commas(vignettes, after):
    signs = Sign.objects.filter(vignette__in=vignettes, start__gt=after, type="comma", end__lt=99)
    return signs.order_by("pk").values_list("vignette", "start", "type")


@pytest.mark.parametrize("count", range(7))
def test_a_prepared_query_gives_the_rows_of_the_one_it_was_built_from(corpus, count):
    keys, ready = [v.pk for v in add_vignettes(corpus, *(f"Case {n}, a, b and c." for n in range(7)))], prepared(commas)
    for chosen, after in ((keys[:count], 0), (keys[::-1][:count], 7)):
        assert list(ready(chosen, after)) == list(commas(chosen, after))
        assert len(ready(chosen, after)) == count * (1 if after else 2)
