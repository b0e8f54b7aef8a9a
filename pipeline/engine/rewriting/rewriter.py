"""The recursion that both policies share, and the record of its steps."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

from annotation.scheme import Scheme
from pipeline.engine.coordination import Structure, structure_of
from pipeline.engine.rewriting.draft import Draft, draft_of, text_of, words_of
from vignettes.document import Document, Sentence, Sign, Simple, Span, Step, Token, Word
from vignettes.tokens import tokens_of

MAX_SIMPLE = 32  # simple sentences from one sentence
TOO_MANY = f"Splitting here would make more than {MAX_SIMPLE} sentences."


@dataclass(slots=True)
class Split:
    signs: list[Sign]
    drafts: list[Draft]
    adverbials: list[Span] = field(default_factory=list)  # set aside from every draft


class Plan(Protocol):
    """What a policy does with one sentence."""

    kept: dict[int, str]  # why a sign stays whole, by its start

    def split(self, draft: Draft, signs: list[Sign]) -> Split | None:
        """The next split of a draft in which these signs remain, or None if it is simple enough."""


Policy = Callable[[list[Token], Structure], Plan]


def rewrite_sentence(document: Document, sentence: Sentence, scheme: Scheme, policy: Policy) -> None:
    tokens = sentence.tokens or tokens_of(document.text, sentence.start, sentence.end)
    signs = document.signs_in(sentence)
    sentence.simple, sentence.steps = [], Step(document.text[sentence.start : sentence.end])
    structure = structure_of(signs, scheme)
    if structure.coordinations or structure.asides:
        recursion = _Recursion(policy(tokens, structure), scheme)
        recursion.grow(sentence.steps, draft_of(tokens), signs, [])
        if sentence.steps.children:
            sentence.simple = list(recursion.simple.values())
            return
    else:
        sentence.steps.kept = [(sign.start, _why_idle(sign, scheme)) for sign in signs]
    sentence.simple = [Simple(_as_written(document.text, tokens))]


def _as_written(text: str, tokens: list[Token]) -> list[Word]:
    words, end = [], tokens[0].start if tokens else 0
    for token in tokens:
        words.append(Word(token.text, token.start, token.end, text[end : token.start]))
        end = token.end
    return words


def _why_idle(sign: Sign, scheme: Scheme) -> str:
    """Why nothing happens at a sign that the policy had no say on."""
    definition = scheme.get(sign.label or "")
    if not definition:
        return "It has no class yet."
    if definition.function == "none":
        return "It links nothing."
    if definition.function == "coordinator":
        return "Its conjoins are not known."
    if definition.like == "SMAdv1":
        return "A fronted adverbial stays with its clause."
    return "An aside stays where it is."


class _Recursion:
    def __init__(self, plan: Plan, scheme: Scheme) -> None:
        self.plan, self.scheme = plan, scheme
        self.simple: dict[tuple[Span, ...], Simple] = {}  # by source words, so that none is given twice
        self.explained: set[int] = set()

    def grow(self, step: Step, draft: Draft, signs: list[Sign], adverbials: list[Span]) -> None:
        """Split the draft, then its parts, until the policy has nothing more to split."""
        split = self.plan.split(draft, signs)
        if not split:
            self.simple.setdefault(tuple(piece.source for piece in draft), Simple(words_of(draft), adverbials))
            self._explain(step, signs)
            return
        step.split, step.label = [sign.start for sign in split.signs], split.signs[0].label
        remaining = [sign for sign in signs if sign.start not in step.split]
        for part in split.drafts:
            places = {piece.place[0] for piece in part if piece.place[0] < piece.place[1]}
            step.children.append(child := Step(text_of(part)))
            self.grow(child, part, [s for s in remaining if s.start in places], adverbials + split.adverbials)
        self.explained.update(step.split)
        self._explain(step, remaining, dropped=True)

    def _explain(self, step: Step, signs: list[Sign], dropped: bool = False) -> None:
        """Give each sign's reason once, at the first simple sentence that keeps it or the step that drops it."""
        for sign in signs:
            if sign.start not in self.explained:
                self.explained.add(sign.start)
                reason = "It went with the words beside it." if dropped else _why_idle(sign, self.scheme)
                step.kept.append((sign.start, self.plan.kept.get(sign.start, reason)))
