"""Labelled sentences in a compact notation: ``There are no [rubs] or{CLN} [gallops].``

A class in braces follows its sign. Its spans are the outermost square brackets that close just before the sign and
open just after it. ``word^TAG`` gives a tag; other words have none, so the rules must do with their word lists.
"""

import re

from annotation.scheme import BUILT_IN
from vignettes.document import Sentence
from vignettes.segment import segment
from vignettes.tokens import tokenize

MARK = re.compile(r"[\[\]]|\{(\w+)\}|\^([A-Z]+\$?)")


def labelled(notation, scheme=BUILT_IN):
    text, opened, spans, labels, tags, done = "", [], [], {}, {}, 0
    for mark in MARK.finditer(notation):
        text, done = text + notation[done : mark.start()], mark.end()
        if mark[0] == "[":
            opened.append(len(text))
        elif mark[0] == "]":
            spans.append((opened.pop(), len(text)))
        else:
            (labels if mark[1] else tags)[len(text)] = mark[1] or mark[2]
    document = segment(text + notation[done:])
    document.sentences = [Sentence(0, len(document.text))]
    for token in tokenize(document, document.sentences[0]):
        token.tag = tags.get(token.end, "")
    for sign in document.signs:
        sign.label = labels.pop(sign.end, None)
        sides = scheme[sign.label].sides if sign.label in scheme else ()
        before = [span for span in spans if span[1] <= sign.start and not document.text[span[1] : sign.start].strip()]
        after = [span for span in spans if span[0] >= sign.end and not document.text[sign.end : span[0]].strip()]
        sign.left = min(before, default=None) if "left" in sides else None
        sign.right = max(after, default=None) if "right" in sides else None
    assert not labels, "a class follows no sign"
    return document
