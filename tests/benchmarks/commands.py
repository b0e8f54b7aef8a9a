"""Time every command on a site made by ``sites``, with its peak memory."""

import os
import subprocess
import sys
import time

from tests.benchmarks.sites import shuffled_documents
from vignettes import jsonl

EXPORTS = ("jsonl", "archive", "csv", "xlsx", "doccano", "label-studio", "brat", "conllu")


def conjoin(home, *arguments):
    """Seconds and megabytes."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "conjoin", *map(str, arguments)]
    process = subprocess.Popen(command, env=os.environ | {"CONJOIN_HOME": str(home)}, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"conjoin {arguments[0]} failed")
    return time.perf_counter() - start, usage.ru_maxrss >> 10


def measure(home, size, scratch):
    """The site's own vignettes have been encoded and tagged already."""
    scratch.mkdir()
    corpus = scratch / "corpus.jsonl"
    corpus.write_text("".join(map(jsonl.to_line, shuffled_documents(size, seed=1))), encoding="utf-8")
    return {
        "import": conjoin(scratch / "imported", "import", corpus, "--corpus", "New"),
        "analyze": conjoin(scratch / "empty", "analyze", corpus),
        **{
            f"export --format {name}": conjoin(home, "export", "--corpus", "Campaign", "--format", name)
            for name in EXPORTS
        },
        "agreement": conjoin(home, "agreement", "--corpus", "Campaign"),
        "backup": conjoin(home, "backup", scratch / "site.backup"),
        "restore": conjoin(scratch / "restored", "restore", scratch / "site.backup"),
        "train": conjoin(home, "train"),
        "evaluate": conjoin(home, "evaluate"),
    }
