"""Ten-fold cross-validation by our learner and by TiMBL, on the same features: labels compared, and CPU time.

    python -m tests.benchmarks.timbl CORPUS.jsonl

Both sides start from rows already made: ours in memory, TiMBL's in files, which it has to read.
"""

import os
import sys
import time
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.model_selection import GroupKFold

from pipeline.engine.memory.learner import MemoryClassifier
from pipeline.engine.memory.settings import Settings
from pipeline.engine.paper.gazetteers import built_in
from pipeline.engine.paper.mbl import TABLE_5, PaperMemory
from pipeline.engine.paper.systems import prepare
from pipeline.engine.store import quiet
from tests.pipeline.engine.memory.oracle import run_timbl, write_rows
from vignettes import jsonl

SYSTEMS = {
    "IB1, TiMBL's defaults": dict.fromkeys(TABLE_5, Settings()),
    "IB1, MVDM, k=5": dict.fromkeys(TABLE_5, Settings(metric="mvdm", k=5, voting="inverse_distance")),
    "TRIBL2, Table 5": TABLE_5,
}


def children_time():
    return os.times().children_user + os.times().children_system


def compare(examples, settings, folder):
    totals = defaultdict(float)
    for kind, found in examples.items():
        if len(set(found.digests)) < 10:
            continue
        for train, test in GroupKFold(10).split(found.rows, groups=found.digests):
            write_rows(folder / "train", found.rows[train], found.labels[train])
            write_rows(folder / "test", found.rows[test], found.labels[test])
            start = children_time()
            theirs = run_timbl(folder / "train", folder / "test", settings[kind])
            totals["timbl"] += children_time() - start
            start = time.process_time()
            learner = MemoryClassifier(**asdict(settings[kind])).fit(found.rows[train], found.labels[train])
            ours = learner.predict(found.rows[test])
            totals["ours"] += time.process_time() - start
            totals["same"] += np.sum(ours == theirs)
            totals["right"] += np.sum(ours == found.labels[test])
            totals["signs"] += len(test)
    return totals


def report(examples):
    for name, settings in SYSTEMS.items():
        with TemporaryDirectory() as folder:
            t = compare(examples, settings, Path(folder))
        print(
            f"{name}: {t['ours']:.2f} s against timbl's {t['timbl']:.2f} s, ratio {t['ours'] / t['timbl']:.2f}; "
            f"{t['same']:.0f} of {t['signs']:.0f} labels the same; accuracy {t['right'] / t['signs']:.3f}"
        )


if __name__ == "__main__":
    with Path(sys.argv[1]).open(encoding="utf-8") as lines:
        documents = list(jsonl.read(lines))
    prepare(documents, built_in(), None, quiet)
    report(PaperMemory.fit(documents).examples)
