"""Part-of-speech tags and constituent trees from Stanza. Both are kept in the store, so each text is done once."""

import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from pipeline.engine.paper import stanza_models
from pipeline.engine.paper.constituents import Tree
from pipeline.engine.paper.stanza_models import Processor
from pipeline.engine.store import Progress, Store, quiet, stored
from vignettes.document import Document, Sentence, Token, digest
from vignettes.tokens import tokenize

LONGEST_RUN = 120  # tokens; a longer sentence goes to Stanza in runs, since its parser slows and loses its way
LONGEST_WORD = 40  # characters that the models see of a token

_LOCK = threading.Lock()  # a Stanza pipeline is not safe across threads

Run = list[dict[str, Any]]  # words as Stanza takes them


def tag(documents: Sequence[Document], store: Store | None = None, progress: Progress = quiet) -> None:
    """Fill in every sentence's tokens and their tags."""
    for sentence, line in _lines(documents, "pos", store, lambda done: progress("Tagging", done)):
        for token, found in zip(sentence.tokens, line.split(), strict=True):
            token.tag = found


def parse(documents: Sequence[Document], store: Store | None = None, progress: Progress = quiet) -> None:
    """Fill in every sentence's tagged tokens, and its tree over them."""
    tag(documents, store, progress)
    for sentence, line in _lines(documents, "constituency", store, lambda done: progress("Parsing", done)):
        sentence.tree = line


def _lines(
    documents: Sequence[Document], processor: Processor, store: Store | None, on_batch: Callable[[float], None]
) -> Iterator[tuple[Sentence, str]]:
    """Each sentence with its tags or its tree, as a line of text."""
    source = stanza_models.chosen()
    weights = stanza_models.fingerprint(source, "pos") + stanza_models.fingerprint(source, processor)
    for document in documents:
        for sentence in document.sentences:
            tokenize(document, sentence)

    def compute(batch: Sequence[Document]) -> list[bytes]:
        runs = {id(s): _runs(s.tokens) for document in batch for s in document.sentences}
        with _LOCK:
            results = iter(_process(stanza_models.load(source, processor), [r for rs in runs.values() for r in rs]))
        write = _tags if processor == "pos" else _tree
        lines = {key: [next(results) for _ in parts] for key, parts in runs.items()}
        return ["\n".join(write(s, lines[id(s)]) for s in d.sentences).encode() for d in batch]

    values = stored(store, f"{processor}-{digest(weights)[:12]}", documents, compute, on_batch)
    for document, value in zip(documents, values, strict=True):
        if document.sentences:
            yield from zip(document.sentences, value.decode().split("\n"), strict=True)


def _runs(tokens: Sequence[Token]) -> list[Run]:
    words = [token.text[:LONGEST_WORD] for token in tokens]
    if sum(word.isupper() for word in words) > max(2, 2 * sum(word.islower() for word in words)):
        words = [word.lower() if n else word.capitalize() for n, word in enumerate(words)]  # as the treebanks write
    runs, start = [], 0
    while start < len(words):
        end = min(start + LONGEST_RUN, len(words))
        if end < len(words):
            end = next((n + 1 for n in range(end - 1, end - LONGEST_RUN // 2, -1) if words[n] in (",", ";")), end)
        runs.append([{"id": n - start + 1, "text": words[n], "xpos": tokens[n].tag} for n in range(start, end)])
        start = end
    return runs


def _process(pipeline: Any, runs: Sequence[Run]) -> list[Any]:
    """Stanza's sentence for each run."""
    import stanza

    if not runs:
        return []
    try:
        return pipeline(stanza.Document(runs)).sentences
    except AssertionError:
        # The parser drops a sentence that it cannot finish, and Stanza then finds itself a tree short.
        if len(runs) == 1:
            return stanza.Document(runs).sentences
        return _process(pipeline, runs[: len(runs) // 2]) + _process(pipeline, runs[len(runs) // 2 :])


def _tags(sentence: Sentence, runs: Sequence[Any]) -> str:
    return " ".join(word.xpos for run in runs for word in run.words)


def _tree(sentence: Sentence, runs: Sequence[Any]) -> str:
    """The runs' trees under one root, with the sentence's own words as leaves."""
    root = Tree("ROOT")
    for run in runs:
        root.children += (
            _copy(run.constituency).children if run.constituency else [Tree("", word="_") for _ in run.words]
        )
    for leaf, token in zip(root.leaves(), sentence.tokens, strict=True):
        leaf.label, leaf.word = token.tag, token.text
    return str(root)


def _copy(node: Any) -> Tree:
    return Tree("", word="_") if node.is_preterminal() else Tree(node.label, [_copy(child) for child in node.children])
