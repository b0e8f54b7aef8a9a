"""The forms of single words: number, person and ``a`` or ``an``."""

import re

from pipeline.engine.english import MODALS, words
from pipeline.engine.rewriting.draft import Piece

_NUMBERS = {
    word: n
    for n, word in enumerate("one two three four five six seven eight nine ten eleven twelve".split(), start=1)  # noqa: SIM905
}
_ORDINAL = re.compile(r"first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|\d+(?:st|nd|rd|th)")
_IRREGULAR_PLURALS = {
    "feet": "foot", "teeth": "tooth", "children": "child", "men": "man", "women": "woman", "calves": "calf",
    "bronchi": "bronchus", "rhonchi": "rhonchus", "emboli": "embolus", "thrombi": "thrombus", "nuclei": "nucleus",
    "calculi": "calculus", "nevi": "nevus", "fundi": "fundus", "bacilli": "bacillus", "cocci": "coccus",
    "malleoli": "malleolus", "menisci": "meniscus", "atria": "atrium", "bacteria": "bacterium", "ganglia": "ganglion",
    "diverticula": "diverticulum", "criteria": "criterion", "testes": "testis", "phalanges": "phalanx",
    "metastases": "metastasis", "ecchymoses": "ecchymosis", "people": "person", "sinuses": "sinus",
}  # fmt: skip
_SINGULAR_IN_S = words(
    "diabetes herpes scabies rabies measles mumps rickets shingles ascites pancreas lens series news gas tetanus"
    " erysipelas facies caries psoas biceps triceps quadriceps pons"
)
_SINGULAR_VERBS = {"are": "is", "were": "was", "have": "has", "do": "does"}
_PLURAL_VERBS = {singular: plural for plural, singular in _SINGULAR_VERBS.items()}
_BASE_VERBS = words(
    "show reveal demonstrate disclose indicate confirm suggest include appear seem remain deny involve occur persist"
    " improve worsen relieve provide resolve continue"
)
_SOUNDS_LIKE_CONSONANT = re.compile(r"uni(?!n|m|d)|ur[aeio]|us[eu]|ut[ei]|uv|ubi|eu|ewe|one(?:-|$)|once")
_SOUNDS_LIKE_VOWEL = re.compile(r"[aeiouα]|hour|honest|honor|heir|8|1[18](?![\d]|,\d\d?(?!\d))")


def is_numeral(word: str) -> bool:
    return word[:1].isdigit() or word in _NUMBERS


def value_of(word: str) -> int:
    """The small whole number that a word names, or 0."""
    return int(word) if word.isdecimal() and len(word) < 4 else _NUMBERS.get(word, 0)


def is_ordinal(word: str) -> bool:
    return bool(_ORDINAL.fullmatch(word))


def is_plural(noun: Piece) -> bool:
    """By spelling, which is surer than a tag for ``diabetes``, ``petechiae`` and ``ECGs``."""
    word = noun.word.rsplit("-", 1)[-1]
    if word in _IRREGULAR_PLURALS or word.endswith(("ae", "cocci")):
        return True
    if noun.text.isupper() and len(word) <= 4:
        return noun.tag == "NNS" and len(word) == 4 and word.endswith("s")
    return word.endswith("s") and not word.endswith(("ss", "us", "is", "'s")) and word not in _SINGULAR_IN_S


def singular(noun: Piece) -> Piece:
    word = noun.word
    if not is_plural(noun):
        return noun
    if word in _IRREGULAR_PLURALS:
        return noun.spelt(_IRREGULAR_PLURALS[word])
    return noun.spelt(word[:-1] if word.endswith(("ae", "aches")) else _without_s(word))


def plural(noun: Piece) -> Piece:
    irregular = next((many for many, one in _IRREGULAR_PLURALS.items() if one == noun.word), None)
    return noun if is_plural(noun) else noun.spelt(irregular or _with_s(noun.word))


def is_plural_verb(verb: Piece) -> bool:
    if verb.word in _SINGULAR_VERBS or verb.word in _BASE_VERBS:
        return True
    return verb.tag == "VBP" and verb.word.isalpha() and verb.word not in MODALS and verb.word != "am"


def agreeing(verb: Piece, many: bool) -> Piece:
    """The verb as it is after a plural or singular subject. Past forms and modals stay as they are."""
    if many and verb.word in _PLURAL_VERBS:
        return verb.spelt(_PLURAL_VERBS[verb.word])
    if many and verb.is_finite and verb.word.endswith("s") and not verb.word.endswith(("ss", "'s")):
        return verb.spelt(_without_s(verb.word))
    if not many and is_plural_verb(verb) and (verb.word.endswith("ss") or not verb.word.endswith(("s", "ed"))):
        return verb.spelt(_SINGULAR_VERBS.get(verb.word) or _with_s(verb.word))
    return verb


def with_do(verb: Piece) -> tuple[Piece, Piece]:
    """``involves`` as ``does`` and ``involve``."""
    if verb.word.endswith("s") and not verb.word.endswith("ss"):
        return verb.spelt("does"), agreeing(verb, many=True)
    if is_plural_verb(verb):
        return verb.spelt("do"), verb
    from lemminflect import getLemma  # its tables take a quarter of a second to load, and only past forms need them

    return verb.spelt("did"), verb.spelt(getLemma(verb.word, upos="VERB")[0])


def article_for(text: str) -> str:
    """``a`` or ``an``, by the sound that the word starts with."""
    first = re.split(r"[-\d/]", text)[0]
    if first.isascii() and first.isalpha() and (len(first) == 1 or (first[:2].isupper() and len(first) <= 4)):
        return "an" if first[0].upper() in "AEFHILMNORSX" else "a"
    word = text.lower()
    return "an" if _SOUNDS_LIKE_VOWEL.match(word) and not _SOUNDS_LIKE_CONSONANT.match(word) else "a"


def _with_s(word: str) -> str:
    if re.search("[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "z", "ch", "sh", "go")) else "s")


def _without_s(word: str) -> str:
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "xes", "zzes", "ches", "shes", "goes")) else word[:-1]
