"""Closed lists of English words. Rules lean on these before tags, since a small tagger sometimes errs."""

import re

from vignettes.document import Token


def words(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


def phrases(pattern: str) -> re.Pattern[str]:
    """A pattern that matches whole words in a line of plain words joined by spaces."""
    return re.compile(rf"(?<![^ ])(?:{pattern})(?![^ ])")


def plain(text: str) -> str:
    """A word as the lists spell it."""
    return text.lower().replace("’", "'")


ARTICLES = words("a an the")
POSSESSIVES = words("his her their its my your our")
DETERMINERS = ARTICLES | POSSESSIVES | words("no any some this these those each every another all both several")
PRONOUNS = words("he she it they i we you there")
RELATIVES = words("who which that whom whose where")
CONJUNCTIONS = words("and or but nor and/or")
PREPOSITIONS = words(
    "about above across after against along among around as at before behind below beneath beside between beyond by"
    " despite down during except for from in including inside into like near of off on onto out outside over per since"
    " than through throughout to toward towards under until up upon versus via with within without"
)
SUBORDINATORS = words("although because if once though unless until when whenever whereas whether while")
NOT = words("not n't never")

FINITE_BE = words("is are was were am")
BE = FINITE_BE | words("be been being")
HAVE = words("has have had")
DO = words("does do did")
MODALS = words("can cannot could may might must shall should will would ca wo")
AUXILIARIES = FINITE_BE | HAVE | DO | MODALS
# Forms that clinical prose uses as a clause's own verb, and seldom as a noun or participle.
VERBS = AUXILIARIES | words(
    "shows show showed reveals reveal revealed demonstrates demonstrate discloses disclose disclosed indicates indicate"
    " confirms confirm suggests suggest includes include appears appear appeared seems seem seemed remains remain"
    " remained denies deny endorses says believes thinks complains presents comes came takes took feels becomes became"
    " develops elicits produces exhibits involves involve radiates occurs occur consists contains describes admits"
    " undergoes underwent receives began begins looks"
)
FINITE_TAGS = words("VBZ VBP VBD MD")


def is_finite(token: Token) -> bool:
    """Whether the token is, or may be, a verb with tense."""
    return token.tag in FINITE_TAGS or plain(token.text) in VERBS
