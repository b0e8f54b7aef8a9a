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
CCV | clause | verb | clauses | Each conjoin is a finite clause, main or subordinate, with its own subject and verb. A determiner before the first subject belongs to that clause. | [Her gait is steady], and [her speech is clear].
CMN1 | phrase | noun | noun phrases | Each conjoin is a whole noun phrase, or a bare noun: no determiner or modifier before them applies to both. Words after them may. | He has [nausea] and [a mild headache].
CLN | word | noun | nouns that share a determiner | Two single nouns, with a determiner, “no” or an adjective before them that applies to both. | There is no [clubbing] or [cyanosis].
CIN | intermediate | noun | longer nominals that share a determiner | A determiner, “no” or an adjective applies to both conjoins, as in CLN, and one or both are longer than a word. | Bruises cover his [forehead] and [left cheek].
CMN2 | phrase | noun | nouns that modify one noun | Both conjoins are nouns or noun phrases, and both modify the same noun after them. | [Blood] and [urine] cultures are sent.
CMN3 | phrase | noun | noun phrases, a head left out | Two noun phrases, where one borrows its head noun from the other. | She has [three ulcers on the heel] and [two on the toe].
CMV1 | phrase | verb | verb phrases | Each conjoin is a verb phrase of the same subject. An auxiliary or “to” before them may serve both. | She [lives alone] and [walks with a cane].
CLV | word | verb | one-word verbs | Two single verbs, with an auxiliary, a “to” or an object that serves both. | The wound is [cleaned] and [dressed].
CMV2 | phrase | verb | verb left out, two objects | The verb is said once, on the left. What remains on the right is two objects. | We [offered him a splint] and [his wife a leaflet].
CMV3 | phrase | verb | verb left out, object and adverbial | The verb is said once, on the left. What remains on the right is an object with an adverbial. If each side can be read as a single noun phrase, choose a noun class. | He [uses a spray at night] and [drops in the morning].
CMV4 | phrase | verb | verb left out, object and complement | The verb is said once, on the left. What remains on the right is an object with its complement. | The fall [made her knee stiff] and [her hip sore].
CMV5 | phrase | verb | verb left out, subject and complement | The verb is said once, on the left. What remains on the right is a subject with its complement. Keep this class for the rest of the list. | [Sodium is 138 mEq/L] and [potassium 4.1 mEq/L].
CMV6 | phrase | verb | verb left out, other | A verb is left out in a way that CMV2 to CMV5 do not cover. | [The left pupil reacts] but [the right does not].
CLA | word | adjective | adjectives before a noun | Two single adjectives that stand before the same noun. A participle or a hyphenated word counts as one. | He has a [red], [scaly] rash.
CMA1 | phrase | adjective | adjective phrases | Adjectives that follow a verb or a noun; or, wherever they stand, adjective phrases longer than a word. | The calf is [warm] and [slightly swollen].
CMA2 | phrase | adjective | adjectives, each with its own place or time | A linking verb is followed by adjectives or values, and each comes with a place, time or condition of its own. | Pulses are [strong at the wrist] and [faint at the ankle].
CPA | morpheme | adjective | prefixes | The conjoins are smaller than a word: prefixes, or the front parts of compounds. | The [pre-] and [postoperative] films are alike.
CMAdv | phrase | adverb | adverbs or adverbial clauses | Each conjoin is an adverb, an adverb phrase, or an adverbial clause that repeats its “when”, “if” or “because”. | She breathes [rapidly] and [shallowly].
CLP | word | preposition | prepositions | Two prepositions, followed by one object that serves both. | He coughs [during] and [after] exercise.
CMP | phrase | preposition | prepositional phrases | Each conjoin is a preposition with its own object. | There is tenderness [over the sternum] and [along the ribs].
CLQ | word | quantifier | numbers or quantifiers | Two numbers or quantifiers, followed by one noun that serves both. | He wakes [three] or [four] times a night.
CMM1 | phrase | mixed | unlike phrases | The conjoins differ in category, such as an adjective and a prepositional phrase. | She is [alert] and [in good spirits].
CMM2 | phrase | mixed | name and value pairs | Each conjoin pairs a name with a value, and none has a verb. | Vital signs: [pulse 70/min], [respirations 14/min].
COMB | phrase | mixed | cannot be split | The conjoins make sense only together, so that splitting would say something else: after “between” or “a combination of”, in a fixed name or a sum, or with “each other”. Choose it even where another class fits. | The gap between [the thumb] and [the finger] is wide.
SMAdv1 | phrase | adverb | ends a fronted adverbial | The sign follows an adverbial of any length, and the clause that it modifies comes next. | [On arrival], he is drowsy.
SMAdv2 | phrase | adverb | opens a later adverbial | An adverbial of any length comes next, in the middle or at the end of the clause that it modifies. | His knee aches, [mostly on stairs].
SMN | phrase | noun | opens an apposition | A noun phrase comes next that names the same thing as the one before. | Her father, [a farmer], has gout.
SMA | phrase | adjective | opens an adjective phrase | An adjective phrase comes next, describing what went before. | He has a lump, [tender to the touch].
SCM | clause | mixed | opens a relative clause or quotation | A relative clause or a quotation comes next. | She has a goitre, [which has grown].
SMM1 | phrase | mixed | opens another aside | Some other aside comes next, such as a participle phrase, or one that starts with “including”, “such as” or “as well as”. | Several joints, [including the wrists], are swollen.
SMM2 | phrase | mixed | closes an aside | An aside ends here, whatever its kind, and the sentence resumes. | Several joints, [including the wrists], are swollen.
NONE | none | none | links nothing | The sign neither links nor bounds anything, and so has no conjoins: it is part of a date or a place name, a stray comma, or the first word of its sentence. | He was admitted on June 9, 2021.
"""  # noqa: E501
_FUNCTIONS = {"C": "coordinator", "S": "subordinator", "N": "none"}

Scheme = dict[str, ClassDef]


def scheme_of(classes: Iterable[ClassDef]) -> Scheme:
    return {definition.name: definition for definition in classes}


BUILT_IN = scheme_of(
    ClassDef(name, _FUNCTIONS[name[0]], level, category, meaning, definition, example, like=name)
    for name, level, category, meaning, definition, example in (row.split(" | ") for row in _TABLE.strip().split("\n"))
)
