"""The paper's concept tagger: gazetteer look-up, then finite-state rules that group adjacent concepts.

It keeps the weakness that the paper reports: an adjective has one kind wherever it stands, so the ``tender``
of ``a tender mass`` is a finding.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from pipeline.engine import english
from pipeline.engine.paper.gazetteers import KINDS, Gazetteers
from vignettes.document import Concept, Document, Token
from vignettes.tokens import tokenize, tokens_of

# The rules read a sentence as one letter for each match or other word. Capitals are concepts: the five kinds'
# initials, B for a body part (system or location) and G for a grade such as "2+" (finding or qualifier).
_KIND_OF = {kind[0].upper(): kind for kind in KINDS}
_WORD_LETTERS = {
    **dict.fromkeys(english.ARTICLES | english.POSSESSIVES, "d"),
    **dict.fromkeys(english.PREPOSITIONS, "p"),
    **dict.fromkeys(("both", "all"), "a"),
    **dict.fromkeys((",", "and", "or"), "c"),
    **dict.fromkeys(english.VERBS, "v"),
    "of": "o",
}
_NUMBER = r"\d+(?:\.\d+)?"
_VALUE = re.compile(
    rf"""(?<![\w./])(?:
      (?P<Q>(?:{_NUMBER}(?:[- ]?[cm]m|-)?\s?(?:x|×|by|to|-|–)[- ]?){{0,2}}{_NUMBER}[- ]?[cm]m(?!\s?h[g2])
          | (?:grade\ )?(?:[1-6]|[iv]{{1,3}})(?:/|\ out\ of\ )(?:6|vi) | grade\ (?:[1-6]|[iv]{{1,3}}))
    | (?P<F>[0-5][+-]?/5 | 20/\d{{2,3}})
    | (?P<G>[1-4]\+ | \+[1-4])
    )(?![\w/+])""",
    re.VERBOSE | re.IGNORECASE,
)
# In order, each makes one concept of what its group matches.
_GROUPS = [
    (re.compile(pattern), letter)
    for pattern, letter in (
        (r"(G)Q*[LB]*F", "Q"),  # 2+ pitting edema
        (r"(G)", "F"),  # reflexes are 2+
        (r"([LB]+S|S{2,})", "S"),  # pedal pulses
        (r"(a?[LB]*B)(?![LB])", "B"),  # both upper eyelids
        (r"(a?[LB]*L)", "L"),  # right upper quadrant
        (r"(Lod?[LB])", "L"),  # dorsum of the hand
        (r"(T{2,})", "T"),  # fundoscopic examination
    )
]
# Then, in order, each gives a kind to the body parts in its group. Any that are left are systems.
_PARTS = r"[LB](?:c+d?[LB]){0,20}"
_ROLES = [
    (re.compile(pattern), letter)
    for pattern, letter in (
        (rf"Tod?({_PARTS})", "S"),  # examination of the chest
        (rf"({_PARTS})T", "S"),  # abdominal examination
        (rf"[po]d?Q?({_PARTS})(?!v)", "L"),  # over the chest
        (rf"({_PARTS})Q*F", "L"),  # abdominal tenderness
    )
]

_Trie = dict[str, Any]  # a word leads to the next level; "" holds the letter of a term that ends here


class _Item(NamedTuple):
    start: int
    end: int
    letter: str


def tag_concepts(document: Document, gazetteers: Gazetteers) -> None:
    """Fill each sentence's ``concepts``, which come in text order and never overlap."""
    trie = _compiled(tuple(tuple(gazetteers.get(kind, ())) for kind in KINDS))
    for sentence in (sentence for sentence in document.sentences if not sentence.concepts_given):
        values = {m.start(): m for m in _VALUE.finditer(document.text, sentence.start, sentence.end)}
        sentence.concepts = _with_roles(_grouped(list(_matches(tokenize(document, sentence), trie, values))))


@lru_cache(maxsize=8)
def _compiled(lists: tuple[tuple[str, ...], ...]) -> _Trie:
    """A term in two lists takes the earlier kind, and a listed form comes before another term's plural."""
    letters: dict[tuple[str, ...], str] = {}
    for letter, terms in zip(_KIND_OF, lists, strict=True):
        for term in terms:
            words = tuple(english.plain(token.text) for token in tokens_of(term))
            if words and letters.setdefault(words, letter) == "S" and letter == "L":
                letters[words] = "B"
    plurals = {(*words[:-1], _plural(words[-1])): letter for words, letter in letters.items() if len(words[-1]) > 2}
    trie: _Trie = {}
    for words, letter in (plurals | letters).items():
        node = trie
        for word in words:
            node = node.setdefault(word, {})
        node[""] = letter
    return trie


def _plural(word: str) -> str:
    if word.endswith("y") and word[-2] not in "aeiou":
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "ch", "sh")) else "s")


def _matches(tokens: Sequence[Token], trie: _Trie, values: dict[int, re.Match[str]]) -> Iterator[_Item]:
    """The longest value or term at each point, from the left, and the words between."""
    words = [english.plain(token.text) for token in tokens]
    at = 0
    while at < len(tokens):
        last, letter = _longest_term(words, at, trie)
        if value := values.get(tokens[at].start):
            last, letter = at, str(value.lastgroup)
            while tokens[last].end < value.end():
                last += 1
        yield _Item(tokens[at].start, tokens[last].end, letter)
        at = last + 1


def _longest_term(words: Sequence[str], first: int, node: _Trie) -> tuple[int, str]:
    found = first, _WORD_LETTERS.get(words[first], "-")
    for at in range(first, len(words)):
        if words[at] not in node:
            break
        node = node[words[at]]
        if "" in node:
            found = at, node[""]
    return found


def _grouped(items: list[_Item]) -> list[_Item]:
    letters = "".join(item.letter for item in items)
    for pattern, letter in _GROUPS:
        if spans := [match.span(1) for match in pattern.finditer(letters)]:
            for first, end in reversed(spans):
                items[first:end] = [_Item(items[first].start, items[end - 1].end, letter)]
            letters = "".join(item.letter for item in items)
    return items


def _with_roles(items: list[_Item]) -> list[Concept]:
    letters = [item.letter for item in items]
    for pattern, letter in _ROLES:
        for match in pattern.finditer("".join(letters)):
            letters[match.start(1) : match.end(1)] = match[1].replace("B", letter)
    kinds = (_KIND_OF.get(letter.replace("B", "S")) for letter in letters)
    return [Concept(item.start, item.end, kind) for item, kind in zip(items, kinds, strict=True) if kind]
