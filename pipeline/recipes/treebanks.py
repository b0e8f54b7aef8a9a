"""Reading CRAFT, GENIA and the English Web Treebank, with their words cut as ``vignettes.tokens`` cuts them.

Each reader takes the treebank's folder and yields ``Parsed`` sentences. Empty elements, function tags and
citations in square brackets are left out, and hyphenated words are whole.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import conllu

from pipeline.engine.paper.constituents import Tree, read_trees
from vignettes.document import Span, Token
from vignettes.tokens import tokens_of

_GENIA_TAGS = {
    "PERIOD": ".",
    "COMMA": ",",
    "COLON": ":",
    "LRB": "-LRB-",
    "RRB": "-RRB-",
    "LQT": "``",
    "RQT": "''",
    "PRPP": "PRP$",
    "WPP": "WP$",
}
_MARK_TAGS = {",": ",", ";": ":", ":": ":", "(": "-LRB-", ")": "-RRB-", "[": "-LRB-", "]": "-RRB-", "%": "NN"}
_NO_SPACE_BEFORE = {",", ".", ":", "-RRB-", "''", "POS", "HYPH"}
_NO_SPACE_AFTER = {"-LRB-", "``", "HYPH"}
_FUNCTION_TAGS = re.compile(r"(?<=[A-Z])[-=].*")


@dataclass(slots=True)
class Parsed:
    """A sentence. ``tree`` is under a ROOT node, and its leaves are ``tokens``, which carry their tags.

    A node covers ``tokens[node.start:node.end]``. The Web Treebank has no phrases, so its trees are flat.
    """

    text: str
    tokens: list[Token]
    tree: Tree

    def span(self, node: Tree) -> Span:
        """The characters of ``text`` that a node covers."""
        return self.tokens[node.start].start, self.tokens[node.end - 1].end


def craft(folder: Path, splits: Sequence[str] = ("train", "dev")) -> Iterator[Parsed]:
    """CRAFT's articles in the named official splits. Keep ``test`` for measuring."""
    for split in splits:
        for article in (folder / "ids" / f"craft-ids-{split}.txt").read_text().split():
            for tree in read_trees((folder / "penn" / f"{article}.tree").read_text(encoding="utf-8")):
                yield from respaced(Tree("ROOT", [node for node in tree.children if node.label != "CIT"]))


def genia(folder: Path) -> Iterator[Parsed]:
    """GENIA has no NML: it brackets conjoins that share a noun as whole phrases, and the noun as another."""
    for path in sorted((folder / "xml").glob("*.xml")):
        for sentence in ElementTree.parse(path).iter("sentence"):
            yield from respaced(Tree("ROOT", [_genia_node(child) for child in sentence]))


def ewt(folder: Path, splits: Sequence[str] = ("train", "dev", "test")) -> Iterator[Parsed]:
    for split in splits:
        for name in (folder / "file-lists" / f"files.{split}").read_text().split():
            for sentence in conllu.parse((folder / "sources" / name).read_text(encoding="utf-8")):
                words = [word for word in sentence if isinstance(word["id"], int)]
                yield from respaced(Tree("ROOT", [Tree(word["xpos"] or "SYM", word=word["form"]) for word in words]))


def tagged(treebanks: Path) -> list[Parsed]:
    """All that may be trained on, from the folder that holds the three treebanks, but for EWT's test files."""
    return [*craft(treebanks / "craft"), *genia(treebanks / "genia"), *ewt(treebanks / "ud-ewt", ("train", "dev"))]


def respaced(tree: Tree) -> Iterator[Parsed]:
    """The tree's sentence, spaced as prose and cut into our tokens; nothing if it has no words."""
    _tidy(tree)
    if leaves := tree.leaves():
        text, spans = _spaced(leaves)
        tokens = tokens_of(text)
        _recut(tree.numbered(), spans, tokens)
        _prune(tree)
        for token, leaf in zip(tokens, tree.leaves(), strict=True):
            token.tag = leaf.label
        yield Parsed(text, tokens, tree.numbered())


def _genia_node(element: ElementTree.Element) -> Tree:
    label = element.get("cat", "X")
    if element.tag == "tok":
        return Tree(_GENIA_TAGS.get(label, label), word="".join(element.itertext()).strip())
    node = Tree(label, [_genia_node(child) for child in element])
    for child in node.children:
        if child.label == "TO" and label != "VP":  # the other two treebanks tag the preposition "to" as any other
            child.label = "IN"
    return node


def _tidy(tree: Tree) -> None:
    for node in tree.nodes():
        if node.children:
            node.label = _FUNCTION_TAGS.sub("", node.label)
            node.children = [child for child in node.children if child.label != "-NONE-" and not _is_citation(child)]
    _prune(tree)


def _is_citation(node: Tree) -> bool:
    return node.label == "PRN" and bool(node.children) and node.children[0].word == "["


def _prune(node: Tree) -> None:
    """Drop phrases with no words, and phrases that only repeat their parent."""
    for child in node.children:
        if child.children:
            _prune(child)
    node.children = [child for child in node.children if child.word or child.children]
    if len(node.children) == 1 and node.children[0].children and node.children[0].label == node.label:
        node.children = node.children[0].children


def _spaced(leaves: Sequence[Tree]) -> tuple[str, list[Span]]:
    text, spans = leaves[0].word, [(0, len(leaves[0].word))]
    for before, leaf in pairwise(leaves):
        closed = leaf.label in _NO_SPACE_BEFORE or before.label in _NO_SPACE_AFTER or leaf.word == "n't"
        if leaf.label == "CC" or not closed:
            text += " "
        spans.append((len(text), len(text) + len(leaf.word)))
        text += leaf.word
    return text, spans


def _recut(tree: Tree, spans: Sequence[Span], tokens: Sequence[Token]) -> None:
    """Put each token in the place of the last leaf that it touches."""
    leaves = tree.leaves()
    owner = {at: n for n, (start, end) in enumerate(spans) for at in range(start, end)}
    pieces: dict[Tree, list[Tree]] = {leaf: [] for leaf in leaves}
    joined = set()
    for token in tokens:
        first, last = owner[token.start], owner[token.end - 1]
        pieces[leaves[last]].append(Tree(_tag(token.text, leaves[first : last + 1]), word=token.text))
        if first < last:
            joined.add((first, last + 1))
    for node in reversed([node for node in tree.nodes() if node.children]):
        node.children = [piece for child in node.children for piece in pieces.get(child, [child])]
        if node.label in ("NML", "ADJP", "QP") and (node.start, node.end) in joined:
            pieces[node] = node.children


def _tag(word: str, parts: Sequence[Tree]) -> str:
    """The tag of a word that the treebank has as these leaves, or as a piece of one."""
    if len(parts) == 1:
        whole = word == parts[0].word or any(map(str.isalnum, word))
        return parts[0].label if whole else _MARK_TAGS.get(word, "SYM")
    tags = [part.label for part in parts if part.label != "HYPH"] or ["SYM"]
    if word.endswith("-"):
        return "AFX"
    if tags[0] == "CD" and "-" not in word:
        return "CD"
    if tags[-1] == "CD" and tags[0].startswith("NN"):
        return tags[0]
    if tags[-1] in ("VBN", "VBG") or (tags[0] in ("CD", "JJ") and tags[-1] == "NN"):
        return "JJ"
    return "NN" if tags[-1] in ("RP", "IN", "SYM") else tags[-1]
