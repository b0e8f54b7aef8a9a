"""Running the real TiMBL, to compare answers and times with."""

import subprocess


def write_rows(path, rows, labels):
    path.write_text("".join(f"{' '.join(row)} {label}\n" for row, label in zip(rows, labels, strict=True)), "utf-8")


def run_timbl(train, test, settings):
    """TiMBL's label for each row of the test file."""
    out = test.with_suffix(".out")
    command = ["timbl", "-FColumns", "-f", train, "-t", test, "-o", out, "+vs", *settings.timbl_flags()]
    subprocess.run(command, check=True, capture_output=True)
    return [line.split()[-1] for line in out.read_text("utf-8").splitlines()]


def timbl_labels(folder, rows, labels, queries, settings):
    write_rows(folder / "train", rows, labels)
    # TiMBL's inverse-linear votes change after the first tie in a process, so those queries go one by one.
    alone = settings.voting == "inverse_linear"
    answers = []
    for part in [[query] for query in queries] if alone else [queries]:
        write_rows(folder / "test", part, [labels[0]] * len(part))
        answers += run_timbl(folder / "train", folder / "test", settings)
    return answers
