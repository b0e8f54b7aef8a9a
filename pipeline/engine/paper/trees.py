"""The paper's STANFORD classifier (section 3.2.2): a sign's class, read off the constituents on each side of it."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from pipeline.engine.english import ARTICLES, FINITE_TAGS
from pipeline.engine.paper.constituents import Tree, read_trees
from vignettes.document import Document, Sign

_CATEGORIES = {
    **dict.fromkeys(("S", "SINV", "SQ", "SBARQ", "FRAG", "ROOT"), "clause"),
    **dict.fromkeys(("NP", "NML", "NX", "WHNP", "NN", "NNS", "NNP", "NNPS", "PRP", "FW"), "noun"),
    **dict.fromkeys(("VP", "VB", "VBG", "VBN", *FINITE_TAGS), "verb"),
    **dict.fromkeys(("ADJP", "JJ", "JJR", "JJS"), "adjective"),
    **dict.fromkeys(("ADVP", "RB", "RBR", "RBS"), "adverb"),
    **dict.fromkeys(("PP", "IN", "TO"), "preposition"),
    **dict.fromkeys(("QP", "CD"), "number"),
}
_ASIDE_WORDS = ("including", "such", "as", "along", "except", "not")
_DETERMINERS = ("DT", "PRP$")


def classify(document: Document) -> None:
    """Give every sign a class from its sentence's tree."""
    for sentence in document.sentences:
        if signs := document.signs_in(sentence):
            if sentence.tree is None:
                raise ValueError("the document has not been parsed")
            (tree,) = read_trees(sentence.tree)
            leaves = tree.leaves()
            starts, ends = [t.start for t in sentence.tokens], [t.end for t in sentence.tokens]
            for sign in signs:
                before, after = bisect_right(ends, sign.start) - 1, bisect_left(starts, sign.end)
                linked = before >= 0 and after < len(leaves)
                sign.label = _class(sign, _Joint(tree, leaves, before, after)) if linked else "NONE"
                sign.ranking = [(sign.label, 1.0)]


class _Joint:
    """The lowest constituent that holds the words on both sides of a sign, and its children on each side."""

    def __init__(self, tree: Tree, leaves: Sequence[Tree], before: int, after: int) -> None:
        self.leaves, self.after = leaves, after
        self.parent = self.node = tree
        while (child := self.node.children[_child_at(self.node, before)]).end > after:
            self.parent, self.node = self.node, child
        children = self.node.children
        self.earlier = children[: _child_at(self.node, before) + 1]
        self.later = children[_child_at(self.node, after) :]
        self.left = next((c for c in reversed(self.earlier) if _is_content(c)), self.earlier[-1])
        self.right = next((c for c in self.later if _is_content(c)), self.later[0])
        if self.right.label in ("ADVP", "RB") and len(self.later) > 1 and _category(self.later[1]) == "verb":
            self.right = self.later[1]  # "and then falls"

    def word(self, at: int) -> str:
        return self.leaves[at].word.lower() if at >= 0 else ""

    def is_before_noun(self) -> bool:
        """Whether the conjoins modify a noun that follows them."""
        if self.node.label in ("NP", "NML") and any(_category(c) == "noun" for c in self.later[1:]):
            return True
        following = self.leaves[self.node.end : self.node.end + 1]
        return self.parent.end > self.node.end and _category(self.parent) == _category(following[0]) == "noun"


def _class(sign: Sign, joint: _Joint) -> str:
    if sign.type not in ("comma", "semicolon"):
        return _coordinator(joint)
    left, right = _category(joint.left), _category(joint.right)
    if left == right == "clause" and _is_finite(joint.left) and _is_finite(joint.right):
        return "CCV"
    if sign.type == "semicolon":
        return "CCV" if _is_finite(joint.node) else "CMM2"
    verb_before, verb_after = (any(c.label in ("VP", "SQ") for c in side) for side in (joint.earlier, joint.later))
    if _category(joint.node) == "clause" and not verb_before and (verb_after or right == "clause"):
        return "SMM2" if right == "verb" else "SMAdv1"
    listed = any(child.label == "CC" for child in joint.later)
    if listed or (left == right != "noun") or (left == "adjective" and joint.is_before_noun()):
        return _coordinator(joint)
    return _subordinator(joint)


def _coordinator(joint: _Joint) -> str:
    left, right = _category(joint.left), _category(joint.right)
    single = all(node.end - node.start == 1 for node in (joint.left, joint.right))
    if joint.word(joint.node.start - 1) == "between" or joint.word(joint.node.start) == "between":
        return "COMB"
    if joint.left.label == "AFX":
        return "CPA"
    if "clause" in (left, right) or joint.left.label == joint.right.label == "SBAR":
        return _clauses(joint)
    if right == "verb" and joint.node.label in ("VP", "S"):
        return "CLV" if joint.left.word and joint.right.word else "CMV1"
    if left == "adjective" or joint.node.label == "ADJP":
        if joint.node.label == "UCP":
            return "CMM1"
        return "CLA" if single and joint.is_before_noun() else "CMA1"
    if left == right == "preposition":
        return "CLP" if joint.left.word else "CMP"
    if left == right == "adverb":
        return "CMAdv"
    if left == right == "number" and joint.is_before_noun():
        return "CLQ"
    return _nouns(joint) if _category(joint.node) == "noun" or left == right == "noun" else "CMM1"


def _clauses(joint: _Joint) -> str:
    first = joint.leaves[joint.right.start]
    if joint.right.label == "SBAR" and first.word.lower() in ("when", "if", "because", "while", "after"):
        return "CMAdv"
    if _category(first) == "verb":
        return "CMV1"
    return "CCV" if _is_finite(joint.right) or _category(joint.right) == "clause" else "CMV5"


def _nouns(joint: _Joint) -> str:
    """CRAFT leaves one-word conjoins bare in their phrase, and brackets the longer ones."""
    if joint.node.label == "NML" and joint.left.word and joint.right.word and joint.node.end < joint.parent.end:
        return "CMN2"
    if _is_pair(joint.left) and _is_pair(joint.right):
        return "CMM2"
    first = joint.leaves[joint.parent.start if joint.node.label == "NML" else joint.node.start]
    shares = first.label in _DETERMINERS and first.word.lower() not in ("a", "an")
    if not shares or joint.leaves[joint.after].label in _DETERMINERS:
        return "CMN1"
    widths = [len([w for w in side.leaves() if w.label not in _DETERMINERS]) for side in (joint.left, joint.right)]
    last = joint.right is joint.later[-1] or not _is_content(joint.later[joint.later.index(joint.right) + 1])
    return "CLN" if widths == [1, 1] and last else "CIN"


def _subordinator(joint: _Joint) -> str:
    first = joint.leaves[joint.after]
    if first.label in ("WDT", "WP", "WP$", "``") or first.word.lower() == "where":
        return "SCM"
    if first.word.lower() in _ASIDE_WORDS or first.label in ("VBG", "VBN"):
        return "SMM1"
    if first.label in FINITE_TAGS:
        return "SMM2"
    if _category(joint.right) == "noun":
        if _is_pair(joint.right):
            return "CMM2"
        return "SMN" if joint.leaves[joint.after].word.lower() in ARTICLES or len(joint.later) < 3 else "CMN1"
    if _category(joint.right) == "clause" and _is_finite(joint.right):
        return "CCV"
    return "SMA" if _category(joint.right) == "adjective" else "SMAdv2"


def _child_at(node: Tree, token: int) -> int:
    return bisect_right(node.children, token, key=lambda child: child.start) - 1


def _category(node: Tree) -> str:
    return _CATEGORIES.get(node.label, "other")


def _is_content(node: Tree) -> bool:
    return node.label[:1].isalpha() and node.label != "CC"


def _is_finite(node: Tree) -> bool:
    return any(part.label in FINITE_TAGS for part in node.nodes())


def _is_pair(node: Tree) -> bool:
    """A name and its value, with no verb or preposition: ``pulse 80/min``."""
    tags = [leaf.label for leaf in node.leaves()]
    return "CD" in tags[1:] and tags[0] != "CD" and not {"IN", "DT", *FINITE_TAGS} & set(tags)
