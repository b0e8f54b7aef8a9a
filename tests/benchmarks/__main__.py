"""Time every page, API route and command on a small and a large site, and compare with the peers that are installed."""

import argparse
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import django

PARTS = ("routes", "serving", "commands", "peers")


def module(name, *arguments, **options):
    command = [sys.executable, "-m", f"tests.benchmarks.{name}", *map(str, arguments)]
    return subprocess.run(command, check=True, **options).stdout


def show(title, columns, cell):
    """A Markdown table with a column for each size or tool."""
    print(f"\n| {title} | " + " | ".join(map(str, columns)) + " |\n" + "| --- " * (len(columns) + 1) + "|")
    for row in next(iter(columns.values())):
        print(f"| {row} | " + " | ".join(cell(c[row]) if row in c else "" for c in columns.values()) + " |", flush=True)


def as_route(result):
    refused = f", status {result['status']}" * (result["status"] >= 400)
    return f"{result['then'] * 1000:.0f} ms ({result['first'] * 1000:.0f}), {result['queries']} q{refused}"


def site_of(folder, size):
    """Built, trained and analysed once; a kept folder is used again."""
    from tests.benchmarks.commands import conjoin

    if not (home := folder / str(size)).exists():
        module("sites", home, size)
        conjoin(home, "train", "--promote")
        conjoin(home, "worker", "--once")
    return home


def compare_serving(sites, scratch, doccano):
    from tests.benchmarks import serving

    times = {size: serving.conjoin(shutil.copytree(home, scratch / f"served-{size}")) for size, home in sites.items()}
    size = min(sites)
    theirs = serving.doccano(doccano, scratch / "doccano", size) if doccano else {}
    show("Over HTTP", times | ({f"doccano, {size}": theirs} if theirs else {}), lambda s: f"{s * 1000:.1f} ms")
    for name, seconds in theirs.items():
        print(f"{name}: {times[size][name] / seconds:.2f} of doccano's time")


def compare_engines(scratch, spacy):
    from tests.benchmarks.sites import shuffled_documents
    from vignettes import jsonl

    (corpus := scratch / "peers.jsonl").write_text("".join(map(jsonl.to_line, shuffled_documents(1200))), "utf-8")
    if shutil.which("timbl"):
        module("timbl", corpus)
    if spacy:
        module("spacy_ratio", corpus, spacy)


def main(options, scratch):
    from tests.benchmarks import commands

    sites = {size: site_of(options.keep or scratch, size) for size in options.sizes}
    if "routes" in options.only:
        timings = {size: json.loads(module("routes", home, stdout=subprocess.PIPE)) for size, home in sites.items()}
        show("Median (first request), queries", timings, as_route)
    if "serving" in options.only:
        compare_serving(sites, scratch, options.doccano)
    if "commands" in options.only:
        timings = {size: commands.measure(home, size, scratch / f"run-{size}") for size, home in sites.items()}
        show("Command", timings, lambda cost: f"{cost[0]:.1f} s, {cost[1]} MB")
    if "peers" in options.only:
        compare_engines(scratch, options.spacy)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[700, 20_000], help="Vignettes in each site.")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="Keep the sites here, and use them again.")
    parser.add_argument("--doccano", metavar="VENV", help="An environment with doccano 1.8. Run it with no network.")
    parser.add_argument("--spacy", metavar="PYTHON", help="An interpreter with spaCy and en_core_web_sm.")
    with TemporaryDirectory() as folder:
        os.environ |= {"CONJOIN_HOME": folder, "DJANGO_SETTINGS_MODULE": "conjoin.settings"}
        django.setup()
        main(parser.parse_args(), Path(folder))
