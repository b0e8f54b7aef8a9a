"""CoNLL-U, for export. A sign's class and conjoins stand in the MISC column of its first token."""

from collections.abc import Iterable
from typing import IO

from conllu import Metadata, Token, TokenList

from vignettes.document import Document, Sentence
from vignettes.tokens import tokenize

_UNUSED = ("lemma", "upos", "xpos", "feats", "head", "deprel", "deps")


def write(documents: Iterable[Document], out: IO[bytes]) -> None:
    for document in documents:
        name = "_".join(document.id.split())
        for n, sentence in enumerate(document.sentences, 1):
            words = " ".join(document.text[sentence.start : sentence.end].split())
            metadata = ({"newdoc id": name} if n == 1 else {}) | {"sent_id": f"{name}-{n}", "text": words}
            out.write(TokenList(_tokens(document, sentence), Metadata(metadata)).serialize().encode())


def _tokens(document: Document, sentence: Sentence) -> list[Token]:
    signs, rows = [sign for sign in document.signs_in(sentence) if sign.label], []
    for n, token in enumerate(tokenize(document, sentence), 1):
        misc = {"TokenRange": f"{token.start}:{token.end}"}
        if token.end < sentence.end and not document.text[token.end].isspace():
            misc["SpaceAfter"] = "No"
        while signs and signs[0].start < token.end:
            sign = signs.pop(0)
            sides = {"Left": sign.left, "Right": sign.right}
            misc |= {"Class": sign.label or ""} | {side: f"{at[0]}:{at[1]}" for side, at in sides.items() if at}
        rows.append(Token({"id": n, "form": token.text, **dict.fromkeys(_UNUSED), "misc": misc}))
    return rows
