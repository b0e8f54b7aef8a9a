import io
import json
import zipfile
from datetime import datetime

import openpyxl
import pytest

from annotation.formats.reading import read_argument, read_bytes
from annotation.formats.records import MAX_FILE, MAX_UNPACKED, Options

TEXT = "It is 38 °C, and he is pale; no rash."


def read(name, data, **options):
    return list(read_bytes(name, data.encode() if isinstance(data, str) else data, Options(**options)))


def documents(name, data, **options):
    records = read(name, data, **options)
    assert [record.fault for record in records if record.fault and not record.ignored] == []
    return [record.document for record in records if record.document]


def fault(name, data):
    return next(f"{record.place}: {record.fault}" for record in read(name, data) if record.fault)


def zipped(files):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        f'id,text,site\na1,"{TEXT}",North\n',
        f'\ufeffID;Text;site\r\na1;"{TEXT}";North\r\n',
        f"id\tNote\tsite\na1\t{TEXT}\tNorth\n",
        f'Notes,,\n,,\n id , TEXT ,site,\n\na1, "{TEXT}",North,\n,,\nid,text,site\n',
        f'sep=;\nsite;text;id\nNorth;"{TEXT}";a1',
    ],
    ids=["plain", "excel", "tabs", "title and blanks", "sep line"],
)
def test_a_table_reads_the_same_however_it_was_saved(content):
    [document] = documents("ward.csv", content)
    assert (document.id, document.text, document.extra) == ("a1", TEXT, {"site": "North"})


def test_in_a_single_column_commas_are_text():
    assert [d.text for d in documents("ward.csv", f'text\n{TEXT}\n"Two\nlines."\n')] == [TEXT, "Two\nlines."]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"id,text\na1,{TEXT}\n", "line 2: the row has more cells"),
        ('id,text\na1,"Pale.\na2,Well.\n', "line 2: a quotation mark is not closed"),
        ("id,story\na1,Pale.\n", "no header row with a column named “text”"),
        ("note,report\nPale.,Well.\n", "several columns"),
        (f'id,text\na1,"{TEXT}"\n'.encode("cp1252"), "line 2: the file's encoding is not UTF-8"),
        ("id,text\na1,Pale.\n".encode("utf-16"), "encoding is not UTF-8"),
    ],
)
def test_an_ambiguous_table_is_refused_with_its_cause(content, message):
    assert message in fault("ward.csv", content)


def test_a_workbook_keeps_numbers_and_dates_as_they_read():
    book = openpyxl.Workbook()
    for row in (["Ward round"], [], ["id", "story", "seen"], [7.0, "Pale._x000D_\nTired.", datetime(2026, 3, 4)]):
        book.active.append(row)
    book.create_sheet("About").append(["Exported in March"])
    book.save(out := io.BytesIO())
    [document] = documents("ward.xlsx", out.getvalue(), text_column="Story")
    assert (document.id, document.text, document.extra) == ("7", "Pale.\r\nTired.", {"seen": "2026-03-04"})


def test_a_text_file_is_one_vignette_unless_told_otherwise():
    content = "\ufeffHe is pale.\r\nNo rash.\r\n\r\nShe is well.\r\n"
    assert [d.text for d in documents("a.txt", content)] == [content[1:]]
    assert [d.text for d in documents("a.txt", content, format="paragraphs")] == [
        "He is pale.\r\nNo rash.",
        "She is well.",
    ]
    assert len(documents("a.txt", content, format="lines")) == 3


def test_a_zip_and_a_folder_give_the_same_vignettes(tmp_path):
    files = {"a/one.txt": "Pale.", "two.TXT": "Well.", "__MACOSX/._two.txt": "\0", ".DS_Store": "\0", "scan.pdf": "%"}
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    for records in (read("notes.zip", zipped(files)), read_argument(str(tmp_path), Options())):
        assert [(r.document and r.document.id, r.ignored) for r in records] == [
            ("a/one", False),
            (None, True),
            ("two", False),
        ]


def test_medqa_has_its_text_under_question():
    [document] = documents("q.jsonl", json.dumps({"question": TEXT, "answer": "B"}))
    assert (document.text, document.extra) == (TEXT, {"answer": "B"})


@pytest.mark.parametrize("span", [[8, 11, "CLN"], {"start_offset": 8, "end_offset": 11.0, "label": "CLN"}])
def test_doccano_counts_an_emoji_as_two(span):
    [document] = documents("admin.jsonl", json.dumps({"text": "😀 rash and itch", "label": [span]}))
    assert [(s.start, s.end, s.label) for s in document.signs] == [(7, 10, "CLN")]


def task(*annotations):
    return json.dumps([{"data": {"text": "😀 rash and itch"}, "annotations": list(annotations)}], indent=1)


def annotation(start, end, **more):
    value = {"start": start, "end": end, "text": "and", "labels": ["CLN"]}
    return {"result": [{"type": "labels", "value": value}], **more}


def test_label_studio_offsets_are_checked_against_their_words():
    records = read("t.json", task(annotation(7, 10, completed_by=1), annotation(8, 11, completed_by={"email": "b@x"})))
    assert [(r.author, r.document.signs[0].label) for r in records] == [("Label Studio user 1", "CLN"), ("b@x", "CLN")]
    assert "does not hold the words" in fault("t.json", task(annotation(2, 5)))


def test_a_cancelled_label_studio_annotation_is_skipped():
    [document] = documents("t.json", task(annotation(7, 10, was_cancelled=True)))
    assert document.signs[0].label is None


def test_brat_offsets_are_checked_against_their_words():
    pair = {"a.txt": "rash and itch", "a.ann": "T1\tCLN 5 8\tand\nT2\tCLN 0 4\tand\n"}
    assert "line 2 of its .ann file: the span 0–4 does not hold" in fault("b.zip", zipped(pair))


@pytest.mark.parametrize("value", ['"\\u0000"', '"\\ud800"', "1e999"])
def test_a_source_column_that_a_database_would_refuse_is_reported(value):
    assert "line 1: a source column holds" in fault("c.jsonl", f'{{"text": "Well.", "site": [{value}]}}')


def test_every_bad_line_is_reported():
    records = read("c.jsonl", '{"text": ""}\n\n{"text": "Well."}\n3\n{"text": "cut')
    assert [record.place for record in records if record.fault] == ["c.jsonl: line 1", "c.jsonl: line 4", "c.jsonl"]
    assert records[-1].fault.startswith("line 5: this is not JSON")


def test_input_past_a_limit_is_refused():
    assert "over the limit of 100 MB" in fault("big.txt", bytes(MAX_FILE + 1))
    assert "unpacks to over the limit" in fault("bomb.zip", zipped({"a.txt": bytes(MAX_UNPACKED + 1)}))
