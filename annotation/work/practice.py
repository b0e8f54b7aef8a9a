"""A short round of signs from the starter corpus, whose shipped labels are the answers. Nothing in it is saved."""

import random

from django.contrib.auth.models import User

from annotation.examples import gold_examples
from annotation.models import Standing
from annotation.work.sheets import Sheet, passage
from vignettes.models import Corpus, Sentence

# One sign of each of the classes that most signs have.
ROUND = ("CCV", "SMAdv1", "CMN1", "CLN", "CIN", "CMV1", "CLA", "CMA1", "CMV5", "SMM1", "SMM2", "COMB")


def practice_round(user: User) -> list[Sheet]:
    """One sentence for each question, in no order that would give the answers away."""
    starter = Corpus.objects.filter(is_starter=True)
    examples = gold_examples(user).filter(sign__vignette__corpus__in=starter, sign__vignette__split="train")
    signs = [(name, pk) for name, pk in examples.values_list("gold", "pk") if name in ROUND]
    random.shuffle(signs)
    answers = list(examples.filter(pk__in=dict(signs).values()))
    random.shuffle(answers)
    sentences = list(Sentence.objects.filter(vignette__in=[answer.sign.vignette_id for answer in answers]))
    return [_question(answer, sentences) for answer in answers]


def _question(answer: Standing, sentences: list[Sentence]) -> Sheet:
    sign, (left, right) = answer.sign, answer.conjoins
    around = [
        (s.start, s.end) for s in sentences if s.vignette_id == sign.vignette_id and s.start <= sign.start < s.end
    ]
    return passage(sign.vignette.text, around) | {
        "signs": [{"id": sign.pk, "start": sign.start, "end": sign.end, "type": sign.type}],
        "answer": {"label": answer.gold_id, "left": left, "right": right},
    }
