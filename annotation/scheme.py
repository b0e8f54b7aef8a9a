"""The built-in classes, free of Django so that the engine can use them."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(slots=True, frozen=True)
class ClassDef:
    name: str
    function: str  # coordinator, subordinator or none
    level: str
    category: str
    meaning: str  # a few words, for the picker
    definition: str
    example: str  # conjoins in square brackets
    like: str  # the built-in class that it rewrites like; its own name if it is one

    @property
    def sides(self) -> tuple[str, ...]:
        """Which of a sign's ``left`` and ``right`` spans this class has."""
        if self.function == "coordinator":
            return ("left", "right")
        if self.function == "none":
            return ()
        return ("left",) if self.like in ("SMAdv1", "SMM2") else ("right",)


# name | level | category | meaning | definition | example
_TABLE = """
CCV | clause | verb | clauses | Finite clauses, main or subordinate, each with a subject and a verb. The first subject keeps its own determiner. | [Her gait is steady], and [her speech is clear].
CMN1 | phrase | noun | noun phrases | Noun phrases that share nothing on their left inside the phrase. Bare nouns count, and they may share what follows. | He has [nausea] and [a mild headache].
CLN | word | noun | nouns that share a determiner | One-word nouns that share a determiner, “no” or an adjective on their left. | There is no [clubbing] or [cyanosis].
CIN | intermediate | noun | longer nominals that share a determiner | As CLN, but at least one conjoin has more than one word. | Bruises cover his [forehead] and [left cheek].
CMN2 | phrase | noun | nouns that modify one noun | Nouns or noun phrases that both modify one noun on their right. | [Blood] and [urine] cultures are sent.
CMN3 | phrase | noun | noun phrases, a head left out | Noun phrases, one of which leaves out its head noun. | She has [three ulcers on the heel] and [two on the toe].
CMV1 | phrase | verb | verb phrases | Verb phrases that share a subject, and perhaps an auxiliary or “to”. | She [lives alone] and [walks with a cane].
CLV | word | verb | one-word verbs | One-word verbs that share an auxiliary, “to” or an object. | The wound is [cleaned] and [dressed].
CMV2 | phrase | verb | verb left out, two objects | The right conjoin leaves out the verb and keeps two objects. | We [offered him a splint] and [his wife a leaflet].
CMV3 | phrase | verb | verb left out, object and adverbial | The right conjoin leaves out the verb and keeps an object and an adverbial. Use a noun class if each side reads as one noun phrase. | He [uses a spray at night] and [drops in the morning].
CMV4 | phrase | verb | verb left out, object and complement | The right conjoin leaves out the verb and keeps an object and its complement. | The fall [made her knee stiff] and [her hip sore].
CMV5 | phrase | verb | verb left out, subject and complement | The right conjoin leaves out the verb and keeps a subject and its complement. Later links of such a list are CMV5 too. | [Sodium is 138 mEq/L] and [potassium 4.1 mEq/L].
CMV6 | phrase | verb | verb left out, other | Any other coordination with a verb left out. | [The left pupil reacts] but [the right does not].
CLA | word | adjective | adjectives before a noun | One-word adjectives (hyphenated ones and participles count) before a noun that they share. | He has a [red], [scaly] rash.
CMA1 | phrase | adjective | adjective phrases | Adjectives after a verb or noun, and adjective phrases of several words anywhere. | The calf is [warm] and [slightly swollen].
CMA2 | phrase | adjective | adjectives, each with its own place or time | After a linking verb, adjectives or values that each have their own place, time or condition. | Pulses are [strong at the wrist] and [faint at the ankle].
CPA | morpheme | adjective | prefixes | Prefixes or first halves of a compound. | The [pre-] and [postoperative] films are alike.
CMAdv | phrase | adverb | adverbs or adverbial clauses | Adverbs, adverb phrases, or adverbial clauses that each have their own “when”, “if” or “because”. | She breathes [rapidly] and [shallowly].
CLP | word | preposition | prepositions | Prepositions that share an object. | He coughs [during] and [after] exercise.
CMP | phrase | preposition | prepositional phrases | Prepositional phrases. | There is tenderness [over the sternum] and [along the ribs].
CLQ | word | quantifier | numbers or quantifiers | Numbers or quantifiers that share a noun. | He wakes [three] or [four] times a night.
CMM1 | phrase | mixed | unlike phrases | Phrases of unlike categories. | She is [alert] and [in good spirits].
CMM2 | phrase | mixed | name and value pairs | Name and value pairs where no conjoin has a verb. | Vital signs: [pulse 70/min], [respirations 14/min].
COMB | phrase | mixed | cannot be split | Any coordination that cannot be split without changing its meaning: “between”, “a combination of”, fixed names, sums, reciprocals. It overrides the other classes. | The gap between [the thumb] and [the finger] is wide.
SMAdv1 | phrase | adverb | ends a fronted adverbial | Ends an adverbial (word, phrase or clause) that stands before its clause. | [On arrival], he is drowsy.
SMAdv2 | phrase | adverb | opens a later adverbial | Opens an adverbial (word, prepositional phrase or clause) inside or after its clause. | His knee aches, [mostly on stairs].
SMN | phrase | noun | opens an apposition | Opens a noun phrase in apposition. | Her father, [a farmer], has gout.
SMA | phrase | adjective | opens an adjective phrase | Opens an adjective phrase. | He has a lump, [tender to the touch].
SCM | clause | mixed | opens a relative clause or quotation | Opens a relative clause or a quotation. | She has a goitre, [which has grown].
SMM1 | phrase | mixed | opens another aside | Opens any other aside: “including”, “such as”, “as well as”, a participle phrase. | Several joints, [including the wrists], are swollen.
SMM2 | phrase | mixed | closes an aside | Closes an aside of any kind, after which the sentence goes on. | Several joints, [including the wrists], are swollen.
NONE | none | none | links nothing | Links and bounds nothing: a date or place, a stray comma, a conjunction that starts its sentence. It has no conjoins. | He was admitted on June 9, 2021.
"""  # noqa: E501
_FUNCTIONS = {"C": "coordinator", "S": "subordinator", "N": "none"}

Scheme = dict[str, ClassDef]


def scheme_of(classes: Iterable[ClassDef]) -> Scheme:
    return {definition.name: definition for definition in classes}


BUILT_IN = scheme_of(
    ClassDef(name, _FUNCTIONS[name[0]], level, category, meaning, definition, example, like=name)
    for name, level, category, meaning, definition, example in (row.split(" | ") for row in _TABLE.strip().split("\n"))
)
