"""Scoring a new model against the live one on the test split, to decide whether it goes live."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from annotation.documents import gold_documents
from annotation.models import SignClass, has_gold
from annotation.suggestions import sign_ids
from pipeline.engine import contextual
from pipeline.engine.evaluation.significance import p_value
from pipeline.engine.model import Model
from pipeline.engine.store import Progress
from pipeline.store import STORE
from vignettes.batches import chunks
from vignettes.models import Corpus, Vignette

FEWEST_SIGNS = 50
MOST_VIGNETTES = 2_000

Change = tuple[int, str, str, str]  # the sign's key, its gold, the live model's class, the new model's


@dataclass
class Trial:
    """Stored as ModelVersion.scores."""

    rival: str
    signs: int = 0
    vignettes: int = 0
    left_out: int = 0  # texts that the shipped encoder was trained on
    right: int = 0
    rival_right: int = 0
    p: float = 1.0
    fixed: list[Change] = field(default_factory=list)
    broke: list[Change] = field(default_factory=list)

    @property
    def accuracy(self) -> float | None:
        return self.right / self.signs if self.signs else None

    @property
    def rival_accuracy(self) -> float | None:
        return self.rival_right / self.signs if self.signs else None

    @property
    def can_judge(self) -> bool:
        return self.signs >= FEWEST_SIGNS

    @property
    def passed(self) -> bool:
        return self.can_judge and self.right >= self.rival_right

    @property
    def verdict(self) -> str:
        if not self.can_judge:
            seen = f" ({self.left_out} test vignettes are left out: the encoder was trained on them)" * bool(
                self.left_out
            )
            return f"There are too few test labels to judge it: {self.signs} of the {FEWEST_SIGNS} needed{seen}."
        chance = "< 0.001" if self.p < 0.001 else f"= {self.p:.3f}"
        return (
            f"It gets {self.accuracy:.1%} of {self.signs:,} test signs right, against {self.rival_accuracy:.1%} "
            f"for {self.rival}: {len(self.fixed)} fixed and {len(self.broke)} broken (p {chance})."
        )


def run_trial(candidate: Model, rival: Model, corpora: Sequence[Corpus], progress: Progress) -> Trial:
    texts = _test_texts(corpora)
    unseen = [pk for digest, pk in sorted(texts.items()) if not contextual.trained_on(digest)]
    sample, names = unseen[:MOST_VIGNETTES], SignClass.objects.current_names()
    trial = Trial(rival.name, vignettes=len(sample), left_out=len(texts) - len(unseen))
    right_by_vignette: list[list[int]] = []
    for part in chunks(sample):
        progress("Scoring on the test split", len(right_by_vignette) / len(sample))
        vignettes = list(Vignette.objects.filter(pk__in=part).order_by("digest"))
        for cases in _cases(vignettes, rival, candidate, names):
            right_by_vignette.append([sum(case[side] == case[1] for case in cases) for side in (2, 3)])
            trial.signs += len(cases)
            trial.fixed += [(pk, gold, was, now) for pk, gold, was, now in cases if was != gold == now]
            trial.broke += [(pk, gold, was, now) for pk, gold, was, now in cases if was == gold != now]
    if right_by_vignette:
        before, after = zip(*right_by_vignette, strict=True)
        trial.rival_right, trial.right, trial.p = sum(before), sum(after), float(p_value(before, after))
    return trial


def _test_texts(corpora: Sequence[Corpus]) -> dict[str, int]:
    """A vignette for each test text with gold. The starter corpus counts only until the team has its own."""
    labelled = Vignette.objects.held_out().filter(has_gold(), corpus__in=corpora).order_by("-pk")
    own = labelled.filter(corpus__is_starter=False)
    return dict((own if own.exists() else labelled).values_list("digest", "pk"))


def _cases(vignettes: Sequence[Vignette], rival: Model, candidate: Model, names: dict[str, str]) -> list[list[Change]]:
    gold, ids, guesses = gold_documents(vignettes), sign_ids(vignettes), []
    for model in (rival, candidate):
        documents = [document.unlabelled() for document in gold]
        contextual.classify(documents, contextual.encode(documents, STORE), model.context, model.scheme)
        guesses.append(documents)
    return [
        [
            (ids[vignette.pk, sign.start], sign.label, names[was.label or "NONE"], names[now.label or "NONE"])
            for sign, was, now in zip(key.signs, before.signs, after.signs, strict=True)
            if sign.label
        ]
        for vignette, key, before, after in zip(vignettes, gold, *guesses, strict=True)
    ]
