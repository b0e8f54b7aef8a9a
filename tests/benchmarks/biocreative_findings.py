"""The share of the findings that physicians marked in BioCreative VIII (track 3) that the default extractor finds.

    python -m tests.benchmarks.biocreative_findings biocreative8-exam-dev.tsv

A marked span holds a finding with its body part, so it counts as found if a row's finding overlaps it.
"""

import csv
import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from pipeline.engine.analysis import analyze
from pipeline.engine.coordination import overlap
from pipeline.engine.model import base_model
from vignettes.segment import segment


def main(path):
    with path.open(encoding="utf-8", newline="") as lines:
        marks = [row for row in csv.DictReader(lines, delimiter="\t") if row["Spans"] != "NA"]
    documents = analyze([segment(text) for text in {mark["Text"] for mark in marks}], base_model())
    rows_of = {document.text: document.findings for document in documents}
    trials = defaultdict(list)
    for mark in marks:
        spans = [tuple(map(int, span.split("-"))) for span in mark["Spans"].split(",")]
        rows = [row for row in rows_of[mark["Text"]] if any(overlap(row.finding, span) for span in spans)]
        trials["all found"].append(bool(rows))
        if mark["Negated"] == "X":
            trials["normal, found"].append(bool(rows))
        else:
            trials["abnormal, found"].append(bool(rows))
            trials["abnormal, found as present"].append(any(row.polarity == "present" for row in rows))
    for name, results in sorted(trials.items()):
        print(f"{name:28} {fmean(results):.3f} of {len(results)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
