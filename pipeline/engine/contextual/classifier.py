"""The ``contextual`` classifier: sections, classes and conjoins."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby

import numpy as np

from annotation.scheme import Scheme
from pipeline.engine.contextual.encoding import Encoded
from pipeline.engine.contextual.inputs import span_of
from pipeline.engine.contextual.memory import ContextMemory
from pipeline.engine.contextual.nesting import Path, Reading, joint_readings, plain_readings
from pipeline.engine.contextual.runtime import softmax
from pipeline.engine.contextual.sections import fill_sections
from pipeline.engine.contextual.signs import Scored, score_signs
from vignettes.document import Document, Sign

RANKED = 5
_ALONE = 0.3  # the share of a sign's chances that ignores what the sentence's other signs can be


def classify(documents: Sequence[Document], encoded: Sequence[Encoded], memory: ContextMemory, scheme: Scheme) -> None:
    """Fill in sections, and each sign's class, spans, confidence, ranking and neighbours.

    A section, class or span that is already there stays; the confidence is then the model's in that class.
    A document's own labels in the memory are never consulted.
    """
    names = list(scheme)
    for document, vectors in zip(documents, encoded, strict=True):
        fill_sections(document, vectors)
        digest = document.digest
        for scored in score_signs(document, vectors, document.signs):
            chances, neighbours = memory.signs.recall(scored, digest, names)
            for each, own, nearest in zip(scored, chances.tolist(), neighbours, strict=True):
                each.sign.ranking, each.sign.neighbours = list(zip(names, own, strict=True)), nearest
            for signs in _by_sentence(scored, scheme):
                _decide(signs, scheme)
            for sign in (each.sign for each in scored):
                sign.confidence = dict(sign.ranking).get(sign.label or "")
                sign.ranking = sorted(sign.ranking, key=lambda pair: -pair[1])[:RANKED]


def find_conjoins(documents: Sequence[Document], encoded: Sequence[Encoded], scheme: Scheme) -> None:
    """Give each labelled sign the spans that its class needs and it lacks, nested with those that are there."""
    for document, vectors in zip(documents, encoded, strict=True):
        sentences = (document.signs_in(sentence) for sentence in document.sentences)
        unfinished = [signs for signs in sentences if not all(_is_whole(sign, scheme) for sign in signs)]
        labelled = [sign for signs in unfinished for sign in signs if sign.label]
        for signs in _by_sentence(chain.from_iterable(score_signs(document, vectors, labelled)), scheme):
            _fill(signs, _for_labels(signs, scheme), scheme)


def _is_whole(sign: Sign, scheme: Scheme) -> bool:
    if not (definition := scheme.get(sign.label or "")):
        return True
    return all(bool(getattr(sign, side)) == (side in definition.sides) for side in ("left", "right"))


def _by_sentence(scored: Iterable[Scored], scheme: Scheme) -> Iterator[list[Scored]]:
    known = (each for each in scored if each.sign.label is None or each.sign.label in scheme)
    return (list(signs) for _, signs in groupby(known, key=lambda each: each.sentence))


def _decide(signs: Sequence[Scored], scheme: Scheme) -> None:
    """Give each sign its likeliest class, weighing classes by the other signs' if the first choices do not nest."""
    open_to = [{each.sign.label: 1.0} if each.sign.label else dict(each.sign.ranking) for each in signs]
    readings = plain_readings(signs, [max(chances, key=chances.__getitem__) for chances in open_to], scheme)
    if not readings:
        _reweigh(signs, joint_readings(signs, open_to, scheme))
        readings = _for_labels(signs, scheme)
    _fill(signs, readings, scheme)


def _reweigh(signs: Sequence[Scored], paths: Sequence[Path]) -> None:
    weights = softmax(np.array([score for score, _ in paths])).tolist()
    for n, sign in enumerate(each.sign for each in signs):
        if sign.label is None:
            chances = {name: _ALONE * chance for name, chance in sign.ranking}
            for weight, (_, readings) in zip(weights, paths, strict=True):
                chances[readings[n].label] += (1 - _ALONE) * weight
            sign.label, sign.ranking = max(chances, key=chances.__getitem__), list(chances.items())


def _for_labels(signs: Sequence[Scored], scheme: Scheme) -> Sequence[Reading]:
    labels = [str(each.sign.label) for each in signs]
    return plain_readings(signs, labels, scheme) or joint_readings(signs, [{x: 1.0} for x in labels], scheme)[0][1]


def _fill(signs: Sequence[Scored], readings: Sequence[Reading], scheme: Scheme) -> None:
    for each, reading in zip(signs, readings, strict=True):
        each.sign.label = reading.label
        found = {"left": (reading.start, reading.first - 1), "right": (reading.last + 1, reading.end)}
        for side, (first, last) in found.items():
            if side not in scheme[reading.label].sides:
                setattr(each.sign, side, None)
            elif not getattr(each.sign, side) and first <= last:
                setattr(each.sign, side, span_of(each.tokens, _unquoted(each, first, last)))


def _unquoted(scored: Scored, first: int, last: int) -> tuple[int, int]:
    """A span that stops short of a closing quotation mark leaves out the opening one too, and likewise."""
    marks = [n for n in range(first, last + 1) if scored.tokens[n].text in '"“”']
    if first < last and len(marks) % 2:
        return first + (marks[0] == first), last - (marks[0] != first and marks[-1] == last)
    return first, last
