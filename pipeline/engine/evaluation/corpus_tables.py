"""Tables 1 to 5: what was labelled, and how the learner is set."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from annotation.scheme import Scheme
from pipeline.engine.evaluation.tables import Cell, Table, table
from vignettes.document import Document

_LEVELS = {
    "morpheme": "Morphemic",
    "word": "Lexical",
    "intermediate": "Intermediate",
    "phrase": "Phrasal",
    "clause": "Clausal",
}
_CATEGORIES = ("noun", "verb", "adjective", "adverb", "preposition", "quantifier", "mixed")
_COUNTS: dict[str, Callable[[Document], int]] = {
    "Vignettes": lambda document: 1,
    "Words": lambda document: len(document.text.split()),
    "Sentences": lambda document: len(document.sentences),
    "Signs": lambda document: len(document.signs),
    "Signs with a gold label": lambda document: sum(bool(sign.label) for sign in document.signs),
    "Sentences with a finding key": lambda document: sum(sentence.keyed for sentence in document.sentences),
    "Findings in the key": lambda document: sum(row.polarity != "uncertain" for row in document.findings),
}


def corpus_table(training: Sequence[Document], test: Sequence[Document]) -> Table:
    rows: list[list[Cell]] = [[name, sum(map(n, training)), sum(map(n, test))] for name, n in _COUNTS.items()]
    note = "Only vignettes with some gold count. Words are what stands between spaces."
    title = "Table 1. Characteristics of the annotated corpus"
    return table("table-1", title, ["Characteristic", "Training", "Testing"], rows, note)


def class_table(number: int, function: str, documents: Sequence[Document], scheme: Scheme) -> Table:
    counts = Counter(sign.label for document in documents for sign in document.signs)
    classes = [c for c in scheme.values() if c.function == function and counts[c.name]]
    levels = list(dict.fromkeys([*_LEVELS, *(c.level for c in classes)]))

    def cell(category: str, level: str) -> str:
        return ", ".join(
            f"{c.name} ({counts[c.name]:,})" for c in classes if (c.category, c.level) == (category, level)
        )

    categories = dict.fromkeys([*_CATEGORIES, *(c.category for c in classes)])
    return table(
        f"table-{number}",
        f"Table {number}. Classes of {function} in the training and testing corpora",
        ["Category", *(_LEVELS.get(level, level.capitalize()) for level in levels)],
        [[category.capitalize(), *(cell(category, level) for level in levels)] for category in categories],
        "Each class that occurs, with its number of gold labels.",
    )


def settings_tables(chosen: Mapping[str, Sequence[Mapping[str, Any]]], note: str = "") -> list[Table]:
    """Tables 4 and 5, from ``PaperMemory.tables()``."""
    names = ("algorithm", "weighting", "voting", "metric")
    return [
        table(
            "table-4",
            "Table 4. Features selected for each type of sign",
            ["Sign", "Feature groups", "Proportion of features"],
            [
                [row["type"], ", ".join(row["groups"]) if row["proportion"] < 1 else "all", row["proportion"]]
                for row in chosen["features"]
            ],
            note,
        ),
        table(
            "table-5",
            "Table 5. Settings of the memory-based learner for each type of sign",
            ["Sign", "Algorithm", "Feature weighting", "Class voting", "Distance metric", "Neighbours"],
            [[row["type"], *(row[n].replace("_", " ") for n in names), row["k"]] for row in chosen["settings"]],
            note,
        ),
    ]
