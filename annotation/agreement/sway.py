"""How far suggestions sway people: blind work beside work that was done with suggestions."""

from dataclasses import dataclass

import numpy as np

from annotation.agreement.figures import Agreement
from annotation.agreement.reliability import Estimate, estimate, pairs_in
from annotation.models import Origin, SignClass, Suggestion

SAMPLE = 3_000  # labels of each kind that are set beside the model's, evenly spaced


@dataclass(frozen=True)
class Contrast:
    name: str
    is_share: bool
    counts: tuple[int, int]  # the cases behind the blind and the suggested figure
    blind: Estimate
    suggested: Estimate
    difference: Estimate  # suggested less blind


def sway(agreement: Agreement) -> list[Contrast]:
    """Empty if no label was made in the app. Imported labels are of neither kind."""
    votes = agreement.votes
    kinds = votes.made(Origin.BLIND), votes.made(Origin.ACCEPTED, Origin.CHOSEN)
    if not np.any(kinds):
        return []
    blind, suggested = (_measures(agreement, kind) for kind in kinds)
    return [
        Contrast(name, is_share, (n, m), estimate(ours), estimate(theirs), estimate(theirs - ours))
        for (name, is_share, n, ours), (_, _, m, theirs) in zip(blind, suggested, strict=True)
    ]


def _measures(agreement: Agreement, kind: np.ndarray) -> list[tuple[str, bool, int, np.ndarray]]:
    votes, bootstrap = agreement.votes, agreement.bootstrap
    pairs = pairs_in(agreement.item, kind)
    places = np.flatnonzero(kind)
    places = places[:: len(places) // (SAMPLE + 1) + 1]
    model, gold = _model_and_gold(agreement, votes.rows["sign"][places].tolist())
    follows, known = votes.labels[places] == model, model >= 0
    wrong = known & (gold >= 0) & (gold != model)
    return [
        ("Alpha between annotators", False, agreement.items_in(pairs), bootstrap.tally(pairs, votes.labels).alpha()),
        ("Labels that match the model", True, int(known.sum()), bootstrap.share(places[known], follows[known])),
        (
            "Labels that match it where it is wrong",
            True,
            int(wrong.sum()),
            bootstrap.share(places[wrong], follows[wrong]),
        ),
    ]


def _model_and_gold(agreement: Agreement, signs: list[int]) -> np.ndarray:
    """Two rows: each sign's suggested and gold class, numbered as the labels are, or -1."""
    places = {sign_class.name: n for n, sign_class in enumerate(agreement.votes.classes)}
    codes = {given: places.get(current, -1) for given, current in SignClass.objects.current_names().items()}
    rows = Suggestion.objects.filter(sign__in=signs, seen_in_training=False)
    found = {
        sign: (codes.get(label, -1), codes.get(gold, -1))
        for sign, label, gold in rows.values_list("sign", "label", "sign__standing__gold")
    }
    return np.array([found.get(sign, (-1, -1)) for sign in signs], int).reshape(-1, 2).T
