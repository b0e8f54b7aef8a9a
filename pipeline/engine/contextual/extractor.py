"""The ``learned`` extractor: the encoder finds the words, and the signs' classes and conjoins make rows of them."""

from collections.abc import Sequence

import numpy as np

from annotation.scheme import Scheme
from pipeline.engine.contextual.encoding import Encoded
from pipeline.engine.contextual.given_concepts import given_findings, take_given_values
from pipeline.engine.contextual.inputs import ROLES, Array, Words, span_of
from pipeline.engine.contextual.memory import ContextMemory
from pipeline.engine.contextual.mentions import Mention, mended
from pipeline.engine.contextual.rows import rows_of
from pipeline.engine.contextual.runtime import softmax
from pipeline.engine.contextual.sections import fill_sections
from pipeline.engine.contextual.spotting import runs, spotted
from pipeline.engine.negation import scope_of
from vignettes.document import Document, Token


def extract(documents: Sequence[Document], encoded: Sequence[Encoded], memory: ContextMemory, scheme: Scheme) -> None:
    """Replace each document's findings with those of its examination sentences, and fill in missing sections."""
    for document, vectors in zip(documents, encoded, strict=True):
        fill_sections(document, vectors)
        document.findings = []
        for number, mentions in _mentions(document, vectors, memory).items():
            scope = scope_of(document, document.sentences[number], scheme)
            for mention in mended(mentions, scope.structure, scope.tokens):
                document.findings += rows_of(mention, scope)


def _mentions(document: Document, encoded: Encoded, memory: ContextMemory) -> dict[int, list[Mention]]:
    """The findings that each sentence names, by the sentence's number."""
    digest, found, queries = document.digest, [], []
    for number, sentence in enumerate(document.sentences):
        if sentence.section == "examination":
            words = encoded.words(document, number)
            if sentence.concepts_given:
                spans = given_findings(sentence)
            else:
                spans = memory.terms.corrected(spotted(words), sentence.tokens, digest)
            for at, chance in spans.items():
                found.append((number, at, chance))
                queries.append((words["vector"], at))
    mentions: dict[int, list[Mention]] = {}
    for (number, at, chance), (window, (roles, denial)) in zip(
        found, encoded.encoder.ask("findings", queries), strict=True
    ):
        tokens = document.sentences[number].tokens
        mention = Mention(span_of(tokens, at), chance, float(1 / (1 + np.exp(-denial))))
        _add_values(
            mention, softmax(roles[: len(window)]), (at[0] - window.start, at[1] - window.start), tokens[window.start :]
        )
        if document.sentences[number].concepts_given:
            take_given_values(mention, document.sentences[number].concepts)
        mentions.setdefault(number, []).append(mention)
    return mentions


def _add_values(mention: Mention, chances: Array, at: Words, tokens: Sequence[Token]) -> None:
    opens, continues = chances[:, 1::2], chances[:, 2::2]
    by_role = np.column_stack([chances[:, 0], opens + continues])
    kinds, words = by_role.argmax(1), np.arange(len(chances))
    kinds[at[0] : at[1] + 1] = 0
    for kind, (first, last) in runs(kinds, (opens > continues)[words, kinds - 1]):
        mention.values[ROLES[kind - 1]][span_of(tokens, (first, last))] = float(by_role[first : last + 1, kind].mean())
    mention.sureness = float(by_role.max(1).min())
