"""The term lists that the concept tagger matches.

A term in both ``system`` and ``location`` is a body part, and its neighbours decide which of the two it is.
"""

from importlib.resources import files

from vignettes.document import SLOTS

KINDS = (*SLOTS, "qualifier")

Gazetteers = dict[str, list[str]]


def built_in() -> Gazetteers:
    """A fresh copy of the shipped lists: one lower-case term a line, in ``terms/KIND.txt``."""
    folder = files(__package__) / "terms"
    return {kind: (folder / f"{kind}.txt").read_text(encoding="utf-8").splitlines() for kind in KINDS}
