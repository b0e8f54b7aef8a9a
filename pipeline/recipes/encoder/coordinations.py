"""The signs of a treebank's sentences, with the classes and spans that their trees imply.

Signs whose place in the tree is unusual are passed over: a wrong example costs more than a missing one.
"""

from collections.abc import Sequence

from pipeline.engine.contextual.inputs import Words
from pipeline.engine.paper.constituents import Tree
from pipeline.recipes.encoder.examples import Example, SignExample
from pipeline.recipes.treebanks import Parsed

_CONJUNCTIONS = {"and", "or", "but", "and/or"}
_FAMILIES = {
    label: family
    for family, labels in {
        "noun": "NP NML NX NN NNS NNP NNPS PRP",
        "adjective": "ADJP JJ JJR JJS",
        "verb": "VP VB VBD VBG VBN VBP VBZ",
        "clause": "S SBAR SINV SQ",
        "CMAdv": "ADVP RB RBR",
        "CLQ": "CD QP",
        "CMP": "PP",
        "CLP": "IN TO",
        "CPA": "AFX",
    }.items()
    for label in labels.split()
}
_FINITE = {"VBD", "VBP", "VBZ", "MD"}
_NOUN_PHRASES = ("NP", "NML", "NX")
_MARKS = {",", ":", ".", "CC", "CONJP", "``", "''", "-LRB-", "-RRB-", "HYPH", "SYM", "PRN"}
_ADVERBIAL = {"if", "when", "because", "while", "although", "after", "before", "since"}


def example_of(parsed: Parsed) -> Example:
    words, tags = [token.text for token in parsed.tokens], [token.tag for token in parsed.tokens]
    example = Example(words, tags, treebank=True)
    reader = _Reader([word.lower() for word in words], tags, parsed.tree)
    for at in reader.signs():
        if sign := reader.read(at, example.signs):
            example.signs.append(sign)
    return example


class _Reader:
    def __init__(self, words: Sequence[str], tags: Sequence[str], tree: Tree) -> None:
        self.words, self.tags, self.leaves = words, tags, tree.leaves()
        self.parents = {child: node for node in tree.nodes() for child in node.children}

    def signs(self) -> list[Words]:
        found: list[Words] = []
        for n, word in enumerate(self.words):
            if word in _CONJUNCTIONS and n and self.words[n - 1] in ",;":
                found[-1:] = [(n - 1, n)]
            elif word in _CONJUNCTIONS or word in (",", ";"):
                found.append((n, n))
        return found

    def read(self, at: Words, earlier: Sequence[SignExample]) -> SignExample | None:
        node = self.parents[self.leaves[at[1]]]
        if node not in self.parents:  # a flat tree says nothing of its signs
            return None
        before = [child for child in node.children if child.end <= at[0]]
        after = [child for child in node.children if child.start > at[1]]
        comma = self.words[at[1]] == ","
        if before and after and before[-1].end == at[0] and (not comma or self._is_list(node, before[-1], after)):
            return self._coordinator(at, node, before, after)
        return self._subordinator(at, node, before, after, earlier) if comma else None

    def _is_list(self, node: Tree, left: Tree, after: Sequence[Tree]) -> bool:
        family = _FAMILIES.get(left.label)
        alike = family == _FAMILIES.get(after[0].label)
        joined = any(child.label == "CC" for child in after)
        return (joined and (alike or node.label == "UCP")) or (alike and family == "adjective")

    def _coordinator(self, at: Words, node: Tree, before: Sequence[Tree], after: Sequence[Tree]) -> SignExample | None:
        left, right = before[-2 if before[-1].label == "PRN" and len(before) > 1 else -1], after[0]
        rest = after[1:]
        if right.label in ("ADVP", "RB") and rest and _FAMILIES.get(left.label) != "CMAdv":
            right, rest = rest[0], rest[1:]
        end = rest[0].end if rest and rest[0].label == "PRN" else right.end
        end -= self.tags[end - 1] in (".", ",")
        if {left.label, right.label} & _MARKS or end - 1 <= at[1]:
            return None
        classes = self._classes(node, left, right)
        if classes and self.words[node.start - 1] == "between":
            classes = ("COMB",)
        elif classes and "respectively" in self.words:
            classes = (*classes, "COMB")
        return SignExample(at, classes, left.start, end - 1) if classes else None

    def _classes(self, node: Tree, left: Tree, right: Tree) -> tuple[str, ...]:
        family = _FAMILIES.get(left.label)
        single = left.end - left.start == right.end - right.start == 1
        shares_left, modifies = self._surroundings(node, left, right)
        if left.label == "AFX":
            return ("CPA",)
        if node.label == "UCP":
            return ("CMM1", "CLA", "CMN2") if modifies else ("CMM1", "CMA1")
        if family is None or family != _FAMILIES.get(right.label):
            return ()
        if family == "noun" and self.tags[right.end - 1] in ("JJ", "VBN"):  # GENIA's way with prenominal adjectives
            return ("CLA",) if single else ("CMA1", "CMM1")
        if family == "noun":
            return ("CMN2",) if modifies else ("CMN1",) if not shares_left else ("CLN",) if single else ("CIN",)
        if family == "adjective" or (family == "verb" and modifies):
            return ("CLA",) if single and modifies else ("CMA1",)
        if family == "verb":
            if not any(tag.startswith(("VB", "MD")) for tag in self.tags[right.start : right.end]):
                return ("CMV2", "CMV3", "CMV4", "CMV6")
            return ("CLV",) if single else ("CMV1",)
        if family == "clause":
            if self.words[right.start] in _ADVERBIAL and right.label == "SBAR":
                return ("CMAdv",)
            if _FINITE.intersection(self.tags[right.start : right.end]):
                return ("CCV",)
            return ("CMV1",) if self.tags[right.start] in ("TO", "VBG", "VBN") else ("CMV5", "CMV6")
        return ("CLQ", "CMN1") if family == "CLQ" and not modifies else (family,)

    def _surroundings(self, node: Tree, left: Tree, right: Tree) -> tuple[bool, bool]:
        """Whether the coordination shares a word on its left in its noun phrase, and whether it modifies a noun."""
        beside = [child for child in node.children if child not in (left, right)] if node.label in _NOUN_PHRASES else []
        marks = [child.start for child in node.children if child.label in (",", "CC")] or [left.end]
        outside = [c for c in beside if c.end < min(marks) and c.end <= left.start and not c.children]
        outside += [c for c in beside if c.start > max(marks) + 1 and c.start >= right.end and not c.children]
        if (parent := self.parents[node]).label in _NOUN_PHRASES and not any(c.label == "CC" for c in parent.children):
            outside += [child for child in parent.children if child is not node]
        determiners = [c for c in outside if self.words[c.start] not in ("both", "either", "neither")]
        shares = any(c.end <= left.start and c.label in ("DT", "PRP$", "JJ", "NN", "VBN", "ADJP") for c in determiners)
        heads = [c for c in outside if c.start >= right.end and _FAMILIES.get(c.label) == "noun"]
        return shares, any(self.words[c.start - 1] not in ",(:" and self.words[c.start] != "(" for c in heads)

    def _subordinator(
        self, at: Words, node: Tree, before: Sequence[Tree], after: Sequence[Tree], earlier: Sequence[SignExample]
    ) -> SignExample | None:
        right = after[0] if after else None
        if node.label == "S" and right and right.label in ("NP", "S") and before and self._is_fronted(before, after):
            return SignExample(at, ("SMAdv1",), before[0].start, None)
        if right and before and (name := self._aside(node, before[-1], right)):
            return SignExample(at, (name,), None, right.end - 1 - (self.tags[right.end - 1] in (".", ",")))
        opened = [s for s in earlier if s.right == at[0] - 1 and s.classes[0].startswith("S")]
        return SignExample(at, ("SMM2",), opened[0].at[1] + 1, None) if opened else None

    def _is_fronted(self, before: Sequence[Tree], after: Sequence[Tree]) -> bool:
        finite = any(c.label == "S" and _FINITE.intersection(self.tags[c.start : c.end]) for c in before)
        clause = after[0].label == "S" or any(child.label == "VP" for child in after)
        return clause and not finite and all(child.label in ("PP", "ADVP", "SBAR", "S", ",") for child in before)

    def _aside(self, node: Tree, left: Tree, right: Tree) -> str | None:
        word, tag = self.words[right.start], self.tags[right.start]
        if right.label == "SBAR" and (word in ("which", "who", "whose", "where") or "WH" in right.children[0].label):
            return "SMAdv2" if word == "when" else "SCM"
        if word in ("including", "such") or (right.label in ("S", "VP") and tag in ("VBG", "VBN")):
            return "SMM1"
        if right.label in ("PP", "ADVP", "SBAR"):
            return "SMAdv2"
        if node.label == left.label == "NP" and sum(child.label == "NP" for child in node.children) <= 2:
            return {"NP": "SMN", "ADJP": "SMA"}.get(right.label)
        return None
