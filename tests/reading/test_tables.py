import csv
import gzip
import io
import json
import sys
import zipfile
from pathlib import Path

import pytest
import xlsxwriter

from straightanswer.core.decoding import decode
from straightanswer.core.errors import InputError
from straightanswer.core.exchange import text_hash
from straightanswer.reading import sources
from straightanswer.reading.inputs import ReadOptions, Source, read_items, read_parts
from straightanswer.reading.tables import lines, workbook
from straightanswer.reading.tables.rows import having, read_rows

PAIRS = [("Will the café reopen, Ms Núñez?", "It won’t.\nNot “soon”."), ("Why not?", "It is £5.")]
# PAIRS under a title, in formats that none of our dependencies can write.
SAVED = Path(__file__).with_name("workbooks")
RECORDS = [{"question": question, "answer": answer} for question, answer in PAIRS]


def delimited(separator=",", header=("question", "answer"), above=()):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([*above, header, *PAIRS])
    return text.getvalue()


def xlsx(*sheets):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return data.getvalue()


def read(name, data, on_problem=None, **options):
    data = data.encode() if isinstance(data, str) else data
    return list(read_items(Source(name, data=data), ReadOptions(**options), on_problem))


def pairs(items):
    return [(item.exchange.question, item.exchange.answer) for item in items]


JSON_LINES = "\n".join(map(json.dumps, RECORDS))
SAME_TABLE = {
    "plain.csv": delimited(),
    "semicolons.csv": delimited(";"),
    "tabs.tsv": delimited("\t"),
    "unicode-text.txt": delimited("\t").encode("utf-16"),
    "windows.CSV": delimited().encode("cp1252"),
    "bom.csv": delimited().encode("utf-8-sig"),
    "titled.csv": delimited(above=[["Council, March"], []], header=["Question ", "ANSWER"]),
    "excel-hint.csv": "sep=;\n" + delimited(";") + ";\n;\nTotal;\n",
    "fenced.csv": f"```csv\n{delimited()}```\n",
    "joined.csv": delimited() + "question,answer\n",
    "packed.csv.gz": gzip.compress(delimited().encode()),
    "lines.jsonl": JSON_LINES + "\n  \n",
    "lines.json": JSON_LINES,
    "array.jsonl": json.dumps(RECORDS, indent=1),
    "wrapped.json": json.dumps({"version": 1, "data": RECORDS}),
    "columns.json": json.dumps(
        {key: {0: RECORDS[0][key], 1: RECORDS[1][key]} for key in RECORDS[0]}
    ),
    "split.json": json.dumps({"columns": ["question", "answer"], "data": PAIRS}),
    "notes-first.xlsx": xlsx([["Read me"]], [["Title"], [], ["Question", "Answer"], *PAIRS]),
    "titled.xls": (SAVED / "titled.xls").read_bytes(),
    "titled.ods": (SAVED / "titled.ods").read_bytes(),
    "text-by-another-name.xls": delimited("\t"),
    "ods-on-stdin": (SAVED / "titled.ods").read_bytes(),
    "csv-on-stdin": delimited(),
    "jsonl-on-stdin": JSON_LINES,
    "xlsx-on-stdin": xlsx([["question", "answer"], *PAIRS]),
}


@pytest.mark.parametrize("name", SAME_TABLE)
def test_a_table_reads_the_same_however_it_was_saved(name):
    items = read(name, SAME_TABLE[name])
    assert pairs(items) == PAIRS
    assert [item.exchange.id for item in items] == [text_hash(q, a, q) for q, a in PAIRS]
    assert [item.columns for item in items] == [{}, {}]


def test_encoding_is_found_when_the_first_accent_comes_late():
    text = "Why not?\n" * 200_000 + "José’s"
    assert decode(text.encode("cp1252"), "late.txt") == text


def test_qevasion_names_and_carried_columns():
    row = {"index": 7, "url": "u", "interview_question": "Q. A? B?", "question": " B?"}
    row |= {"interview_answer": "No.", "president": "Lee", "id": 3, "source": "radio", "turn": "x"}
    [item] = read("dev.jsonl", json.dumps(row))
    exchange = item.exchange
    assert (exchange.sub_question, exchange.interview, exchange.respondent) == ("B?", "u", "Lee")
    assert (exchange.source, exchange.location, exchange.turn) == ("dev.jsonl", "line 1", 1)
    assert item.columns == {
        k: row[k] for k in ("index", "url", "president", "id", "source", "turn")
    }


def test_places_count_the_lines_and_rows_of_the_file():
    places = {
        name: [item.exchange.location for item in read(name, SAME_TABLE[name])]
        for name in ("titled.csv", "notes-first.xlsx")
    }
    assert places["titled.csv"] == ["line 4", "line 6"]
    assert places["notes-first.xlsx"] == ["Sheet2, row 4", "Sheet2, row 5"]
    [item] = read("low.xlsx", xlsx([[], [], ["", "question", "answer"], ["", "Why?", 12]]))
    assert (item.exchange.location, item.exchange.answer) == ("row 4", "12")


def test_an_empty_answer_is_still_an_item():
    text = '{"question": "A?", "answer": NaN}\n{"question": "B?"}\n'
    assert pairs(read("gaps.jsonl", text)) == [("A?", ""), ("B?", "")]


def test_rows_are_split_only_on_request():
    text = "question,answer\nWho paid for it? When does it open?,The town.\n"
    assert len(read("t.csv", text)) == 1
    parts = [item.exchange.sub_question for item in read("t.csv", text, split=True)]
    assert parts == ["Who paid for it?", "When does it open?"]


def test_unusual_column_names_take_options():
    text = delimited(header=["Frage", "Antwort"])
    with pytest.raises(InputError, match=r"among: Frage, Antwort.*--question-column"):
        read("t.csv", text)
    with pytest.raises(InputError, match="Did you mean 'Antwort'"):
        read("t.csv", text, question_column="frage", answer_column="Antwrt")
    assert pairs(read("t.csv", text, question_column="frage", answer_column="Antwort")) == PAIRS


def test_quotation_marks_in_unquoted_tsv_are_text():
    assert pairs(read("t.tsv", 'question\tanswer\nWhy?\t"No," he said.\n')) == [
        ("Why?", '"No," he said.')
    ]


@pytest.mark.parametrize(
    ("name", "text", "kept", "cause"),
    [
        ("t.csv", "question,answer\nA?,x\nB?,well, no\nC?,z\n", "xz", "line 3: 3 cells under 2"),
        ("t.csv", 'question,answer\nA?,x\nB?,"open\nC?,z\n', "x", "line 3: a quotation mark"),
        ("t.jsonl", '{"q":"A?","a":"x"}\n{"q":\n{"q":"C?","a":"z"}', "xz", "line 2: not valid"),
    ],
)
def test_a_malformed_row_is_named_and_the_good_ones_are_kept(name, text, kept, cause):
    problems = []
    assert "".join(item.exchange.answer for item in read(name, text, problems.append)) == kept
    assert len(problems) == 1 and cause in str(problems[0])
    with pytest.raises(InputError, match=cause):
        read(name, text)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("t.csv", b"", "is empty"),
        ("t.csv", b"question,answer\n", "no rows"),
        ("t.csv", bytes(range(256)) * 9, "not a text file"),
        ("t.json", b'[{"question": 1,}]', "line 1, column 1[67]: not valid JSON"),
        ("t.json", b"[1, 2]", "row 1: expected an object"),
        ("t.xlsx", b"PK\x03\x04 cut short", "not a readable workbook"),
        ("t.parquet", b"PAR1 cut short", "not a readable Parquet"),
        ("t.csv.gz", SAME_TABLE["packed.csv.gz"][:-20], "damaged"),
    ],
)
def test_a_bad_file_gets_its_cause(name, data, cause):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read(name, data)


def test_limits(monkeypatch):
    monkeypatch.setattr(sources, "MAX_WHOLE_BYTES", 20_000)
    monkeypatch.setattr(lines, "MAX_ROW_CHARACTERS", 500)
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 100_000)
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", " " * 200_000)
    for name, data, cause in [
        ("t.json", json.dumps(RECORDS * 500), "larger than the limit"),
        ("t.csv.gz", gzip.compress(b"\n" * 1_000_000), "unpacks to more"),
        ("t.csv", "question,answer\n" + "x" * 600, "line 2: longer than the limit"),
        ("t.xlsx", bomb.getvalue(), "unpacks to more"),
    ]:
        with pytest.raises(InputError, match=cause):
            read(name, data)


def test_a_folder_is_read_in_order_past_its_bad_files(tmp_path):
    (tmp_path / "later").mkdir()
    files = {
        "a.csv": delimited(),
        "b.csv": "",
        "c.png": "x",
        ".d.csv": "",
        "later/e.jsonl": JSON_LINES,
    }
    for name, text in files.items():
        (tmp_path / name).write_bytes(text.encode())
    problems, notes = [], []
    items = read_items([tmp_path, tmp_path / "gone.csv"], None, problems.append, notes.append)
    assert pairs(items) == PAIRS * 2
    assert [str(problem).rsplit("/", 1)[1] for problem in problems] == [
        "b.csv: the file is empty.",
        "gone.csv: there is no such file or folder.",
    ]
    assert "c.png" in notes[0]


def test_standard_input_can_be_read_twice(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(delimited().encode())))
    assert pairs(read_items("-")) == pairs(read_items("-")) == PAIRS


def test_a_table_of_turns_never_pairs_across_interviews():
    reply = "We will open it in June, once the last inspection of the deck has been signed off."
    text = "interview,speaker,text\n" + "".join(
        f'{name},Host,When will the bridge open?\n{name},Lee,"{reply}"\n{name},Host,Who pays?\n'
        for name in ("one", "two")
    )
    parts = list(read_parts(Source("t.csv", data=text.encode()), ReadOptions(respondents=["Lee"])))
    found = [exchange for part in parts for exchange in part.exchanges if exchange.answer]
    assert [(e.interview, e.location, e.answer) for e in found] == [
        ("one", "line 2", reply),
        ("two", "line 5", reply),
    ]
    assert found[0].turn < found[1].turn


def test_the_benchmark_loads_from_a_local_copy_of_the_hub(tmp_path, monkeypatch):
    from huggingface_hub import constants

    from straightanswer.report.rows import write_rows

    repository = tmp_path / "datasets--ailsntua--QEvasion"
    for split, rows in (("train", RECORDS[:1]), ("test", RECORDS[1:])):
        write_rows(rows, repository / f"snapshots/{'a' * 40}/data/{split}-00000-of-00001.parquet")
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text("a" * 40)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert pairs(read_items(["qevasion:train", "qevasion:dev"])) == PAIRS
    with pytest.raises(InputError, match="no such split"):
        list(read_items("qevasion:test"))


@pytest.mark.parametrize("is_header", [None, having("party")])
def test_plain_rows_of_any_table(is_header):
    source = Source("t.csv", data=b"Members\n\nname;party;\nLee;Green;\nKim;;\n")
    assert [row.cells for row in read_rows(source, is_header)] == [
        {"name": "Lee", "party": "Green"},
        {"name": "Kim", "party": None},
    ]


def test_a_saved_data_frame_of_sentences_with_a_link_for_each():
    said = [("Host", "When will it open?"), ("Lee", "It opens in June."), ("Lee", "That is firm.")]
    body = "".join(f"{n},{who},{text},u#{n}\n" for n, (who, text) in enumerate(said))
    [item] = read("t.csv", ",speaker,sentence,url\n" + body, respondents=["Lee"])
    assert item.exchange.answer.split() == ["It", "opens", "in", "June.", "That", "is", "firm."]
    with pytest.raises(InputError, match="among: column_1, wer, was, url"):
        read("t.csv", ",wer,was,url\n" + body)
