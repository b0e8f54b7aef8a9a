"""The ``learned`` extractor: the encoder finds the words, and the signs' classes and conjoins make rows of them."""

from collections.abc import Sequence

import numpy as np

from annotation.scheme import Scheme
from pipeline.engine.contextual.encoding import Encoded
from pipeline.engine.contextual.given_concepts import given_findings, take_given_values
from pipeline.engine.contextual.inputs import ROLES, Array, span_of, words_of
from pipeline.engine.contextual.memory import ContextMemory
from pipeline.engine.contextual.mentions import Mention, mended
from pipeline.engine.contextual.rows import rows_of
from pipeline.engine.contextual.runtime import Query, softmax
from pipeline.engine.contextual.sections import fill_sections
from pipeline.engine.contextual.spotting import spans_in, spotted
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
                queries.append(Query(words["vector"], at))
    mentions: dict[int, list[Mention]] = {}
    answers = encoded.encoder.ask("findings", queries)
    for (number, at, chance), (window, (roles, denial)) in zip(found, answers, strict=True):
        sentence = document.sentences[number]
        mention = Mention(span_of(sentence.tokens, at), chance, float(1 / (1 + np.exp(-denial))))
        _add_values(mention, softmax(roles[: len(window)]), sentence.tokens[window.start : window.stop])
        if sentence.concepts_given:
            take_given_values(mention, sentence.concepts)
        mentions.setdefault(number, []).append(mention)
    return mentions


def _add_values(mention: Mention, chances: Array, tokens: Sequence[Token]) -> None:
    first, last = words_of(tokens, mention.span)
    chances[first : last + 1] = np.arange(chances.shape[1]) == 0  # the finding's own words have no role
    for kind, at, chance in spans_in(chances):
        mention.values[ROLES[kind]][span_of(tokens, at)] = chance
    mention.sureness = float(chances.max(1).min())
