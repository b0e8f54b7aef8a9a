"""``conjoin analyze`` beside spaCy's ``en_core_web_sm``, each as a whole command on the same text and cores.

    python -m tests.benchmarks.spacy_ratio TEXTS.jsonl PYTHON_WITH_SPACY

spaCy runs in one process, and again in one for each core; the ratio is to the quicker of the two.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

SPACY = """
import json, sys, spacy
texts = [json.loads(line)["text"] for line in open(sys.argv[1], encoding="utf-8")]
for _ in spacy.load("en_core_web_sm").pipe(texts, n_process=int(sys.argv[2]), batch_size=64):
    pass
"""
ONE_VIGNETTE = "A 60-year-old man has fever and cough. The lungs are clear, and there are no rubs or gallops."


def timed(name, command, words):
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    wall, cpu = time.perf_counter() - start, used.ru_utime + used.ru_stime
    if status:
        sys.exit(f"{name} failed")
    print(
        f"{name:24} {wall:6.1f} s {cpu:6.1f} s of CPU {words / cpu:7.0f} words a CPU second {used.ru_maxrss >> 10:5} MB"
    )
    return wall, cpu


def main(path, spacy_python):
    with path.open(encoding="utf-8") as lines:
        words = sum(len(json.loads(line)["text"].split()) for line in lines)
    analyze = [sys.executable, Path(__file__).parents[2] / "manage.py", "analyze"]
    with TemporaryDirectory() as home:
        os.environ["CONJOIN_HOME"] = home
        (one := Path(home) / "one.txt").write_text(ONE_VIGNETTE)
        timed("one vignette, cold", [*analyze, one], len(ONE_VIGNETTE.split()))
        ours = timed("conjoin analyze", [*analyze, path], words)
    counts = sorted({1, len(os.sched_getaffinity(0))})
    theirs = [timed(f"spaCy, n_process={n}", [spacy_python, "-c", SPACY, path, str(n)], words) for n in counts]
    for n, kind in enumerate(("wall", "CPU")):
        print(f"our speed over spaCy's, by {kind} time: {min(run[n] for run in theirs) / ours[n]:.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
