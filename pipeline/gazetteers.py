"""The site's gazetteers: the built-in terms with the team's changes. A retrain copies them into the new model."""

from collections.abc import Iterable

from django.db import transaction

from pipeline.engine.paper.gazetteers import Gazetteers, built_in
from pipeline.models import Gazetteer
from vignettes.marking import BadInputError

MAX_TERM = 100
MAX_TERMS = 50_000


def current_gazetteers() -> Gazetteers:
    edits = Gazetteer.objects.in_bulk()
    return {
        kind: sorted({*terms, *edits[kind].added} - set(edits[kind].removed)) if kind in edits else terms
        for kind, terms in built_in().items()
    }


def set_terms(kind: str, terms: Iterable[str]) -> None:
    """Only the differences are stored, so that a later release's built-in terms still arrive."""
    wanted, shipped = {" ".join(term.lower().split()) for term in terms} - {""}, set(built_in()[kind])
    if len(wanted) > MAX_TERMS or any(len(term) > MAX_TERM for term in wanted):
        raise BadInputError(f"a gazetteer holds up to {MAX_TERMS:,} terms of up to {MAX_TERM} characters, one a line")
    changes = {"added": sorted(wanted - shipped), "removed": sorted(shipped - wanted)}
    Gazetteer.objects.update_or_create(kind=kind, defaults=changes)


@transaction.atomic
def add_term(kind: str, term: str) -> None:
    Gazetteer.objects.select_for_update().get_or_create(kind=kind)
    set_terms(kind, [*current_gazetteers()[kind], term])
