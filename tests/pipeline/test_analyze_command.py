import csv
import io
import json
import os
import subprocess
import sys

import pytest
from django.core.management import CommandError, call_command

from annotation.importing import store_documents
from pipeline.engine.analysis import CLASSIFIERS
from tests.helpers import labelled_documents
from vignettes import jsonl

TEXT = "Examination shows no rubs or gallops."


@pytest.fixture
def analyze(db, tmp_path, capsysbinary):
    def run(content, *options, name="in.jsonl"):
        (path := tmp_path / name).write_text(content, encoding="utf-8")
        call_command("analyze", path, *options)
        return capsysbinary.readouterr().out.decode()

    return run


def test_standard_input_is_analysed_with_no_database_and_no_torch(tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "conjoin", "analyze", "-"]
    environment = os.environ | {"CONJOIN_HOME": str(tmp_path), "DATABASE_URL": ""}
    done = subprocess.run(command, input=TEXT, capture_output=True, text=True, env=environment, check=True)
    record = json.loads(done.stdout)
    assert record["sentences"][0]["simple"] == ["Examination shows no rubs.", "Examination shows no gallops."]
    assert [(row["words"]["finding"], row["negated"]) for row in record["findings"]] == [
        ("rubs", True),
        ("gallops", True),
    ]
    assert not {"torch", "stanza", "sklearn"} & {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert not list(tmp_path.glob("*.sqlite3"))


def test_csv_and_text_output(analyze):
    rows = csv.DictReader(io.StringIO(analyze(f"text,ward\n{TEXT},B\n", "--format", "csv", name="in.csv")))
    assert [(row["finding"], row["polarity"], row["ward"]) for row in rows] == [
        ("rubs", "absent", "B"),
        ("gallops", "absent", "B"),
    ]
    assert "  → Examination shows no gallops." in analyze(TEXT, "--format", "text", name="in.txt")


def test_only_key_reads_the_inputs_labels(analyze):
    line = json.dumps({"text": TEXT, "signs": [{"start": 26, "end": 28, "label": "COMB"}]})
    assert json.loads(analyze(line))["signs"][0]["label"] != "COMB"
    assert json.loads(analyze(line, "--classifier", "key"))["sentences"][0]["simple"] == [TEXT]


def test_mbl_asks_for_training_first(analyze):
    with pytest.raises(CommandError, match="conjoin train"):
        analyze(json.dumps({"text": TEXT}), "--classifier", "mbl")


def test_a_bad_line_prints_nothing(analyze, capsysbinary):
    with pytest.raises(CommandError, match="line 2: there is no text"):
        analyze('{"text": "Well."}\n{"text": null}')
    assert capsysbinary.readouterr().out == b""


@pytest.mark.django_db(transaction=True)
def test_every_system_of_the_paper_runs(analyze, corpus):
    documents = labelled_documents(22)
    store_documents(corpus, documents[:20])
    call_command("train", "--promote", stdout=io.StringIO(), stderr=io.StringIO())
    content = "".join(map(jsonl.to_line, documents[20:]))
    for classifier in CLASSIFIERS:
        for extractor in ("basic", "patterns", "learned"):
            output = list(
                jsonl.read(analyze(content, "--classifier", classifier, "--extractor", extractor).split("\n"))
            )
            assert {sign.label is None for d in output for sign in d.signs} == {classifier == "ignore"}
            assert any(document.findings for document in output)
            assert output[0].model.endswith(f"{classifier}+{extractor}")
