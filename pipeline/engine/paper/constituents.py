"""Constituent trees, and the Penn brackets that they are kept in. Reading one needs no Stanza."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

_PIECE = re.compile(r"[()]|[^ \t\r\n()]+")
_ESCAPES = {"(": "-LRB-", ")": "-RRB-"}
_UNESCAPES = {name: bracket for bracket, name in _ESCAPES.items()}


@dataclass(slots=True, eq=False)
class Tree:
    """A phrase with children, or a leaf: a word, labelled with its tag."""

    label: str
    children: list[Tree] = field(default_factory=list)
    word: str = ""
    start: int = 0  # in tokens, once `numbered`
    end: int = 0

    def nodes(self) -> Iterator[Tree]:
        """Every node, each before its children, from left to right."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting.extend(reversed(node.children))

    def leaves(self) -> list[Tree]:
        return [node for node in self.nodes() if node.word]

    def numbered(self) -> Tree:
        """This tree, with every node's ``start`` and ``end`` filled in."""
        for n, leaf in enumerate(self.leaves()):
            leaf.start, leaf.end = n, n + 1
        for node in reversed(list(self.nodes())):
            if node.children:
                node.start, node.end = node.children[0].start, node.children[-1].end
        return self

    def __str__(self) -> str:
        return f"({self.label} {_ESCAPES.get(self.word, self.word) or ' '.join(map(str, self.children))})"


def read_trees(brackets: str) -> list[Tree]:
    path = [Tree("")]
    previous = ""
    for piece in _PIECE.findall(brackets):
        if piece == "(":
            path.append(Tree(""))
            path[-2].children.append(path[-1])
        elif piece == ")":
            path.pop()
        elif previous == "(":
            path[-1].label = piece
        else:
            path[-1].word = _UNESCAPES.get(piece, piece)
        previous = piece
    return [tree.numbered() for tree in path[0].children]
