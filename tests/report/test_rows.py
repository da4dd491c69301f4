import csv
import json
import zipfile
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from straightanswer.core.errors import InputError
from straightanswer.core.exchange import Exchange, Item, Passage
from straightanswer.core.result import Result
from straightanswer.core.verdict import Verdict
from straightanswer.reading.inputs import read_items
from straightanswer.reading.tables.cells import as_text, guard, unguard
from straightanswer.reading.tables.rows import read_rows
from straightanswer.report import workbook
from straightanswer.report.rows import SUFFIXES, check_output, exchange_row, write_rows

every_format = pytest.mark.parametrize("suffix", SUFFIXES)
EXCHANGE = Exchange.of(
    '=HYPERLINK("x") Why? And when?',
    "- Soon, José.\nIn 👩‍🔧 June.",
    "And when?",
    source="talk.pdf",
    location="page 2",
    date="2024-03-01",
    turn=4,
    thread=3,
    asker="@Kim",
    respondent="Lee",
    respondent_id="12",
    interrupted=True,
    passages=(Passage(0, 13, "Lee", "12", "page 2"), Passage(14, 26, "Roy", None, "page 3", True)),
)


def exchanges_in(path):
    return [item.exchange for item in read_items(path)]


@every_format
def test_exchange_rows_read_back_the_same(tmp_path, suffix):
    items = [Item(EXCHANGE, {"party": "+Green"})]
    assert write_rows(map(exchange_row, items), tmp_path / f"out{suffix}") == 1
    assert list(read_items(tmp_path / f"out{suffix}")) == items


@every_format
def test_result_rows_read_back_as_their_exchanges(tmp_path, suffix, taxonomy):
    result = Result.build(Item(EXCHANGE), Verdict(probabilities={"a": 1.0}), "local", taxonomy)
    write_rows([result.to_row() | {"sub_question": "When?"}], tmp_path / f"out{suffix}")
    expected = replace(EXCHANGE, passages=(), sub_question="When?")
    assert exchanges_in(tmp_path / f"out{suffix}") == [expected]


def test_an_edited_row_drops_what_no_longer_fits(tmp_path):
    row = exchange_row(Item(replace(EXCHANGE, passages=(Passage(0, 26, "Lee"),))))
    write_rows([row | {"answer": "No."}, row | {"respondent": "Roy"}], tmp_path / "out.csv")
    new_answer, new_name = exchanges_in(tmp_path / "out.csv")
    assert new_answer.id != EXCHANGE.id and not new_answer.passages
    assert new_name.id == EXCHANGE.id and new_name.passages[0].speaker == "Roy"


@every_format
@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(text=st.text("ab '\"=+-@,;\t\n|é<>&_x0`\\").map(as_text).filter(bool))
def test_any_text_survives(tmp_path, suffix, text):
    write_rows([{"question": text, "answer": text}], tmp_path / f"out{suffix}")
    assert [(e.question, e.answer) for e in exchanges_in(tmp_path / f"out{suffix}")] == [
        (text,) * 2
    ]


@given(st.text("'=+-@ \t\r1a"))
def test_the_formula_guard_is_reversible(text):
    assert unguard(guard(text)) == text
    assert not guard(text).lstrip().startswith(("=", "@"))


def test_csv_opens_in_excel_with_every_column_and_no_formula(tmp_path):
    write_rows([{"a": "=1+1", "b": -2}, {"=c": {"x": 1}}], tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as stream:
        assert list(csv.reader(stream)) == [
            ["a", "b", "'=c"],
            ["'=1+1", "-2", ""],
            ["", "", '{"x":1}'],
        ]


def test_a_workbook_loses_nothing_to_its_limits_and_holds_no_formula(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_ROWS", 2)
    answers = ["word " * 15_000 + "end", "😀" * 20_000, "=1+1", "<r><f>1</f></r>", "a _x0041_ b"]
    write_rows(({"question": "Why?", "answer": text} for text in answers), tmp_path / "out.xlsx")
    assert [exchange.answer for exchange in exchanges_in(tmp_path / "out.xlsx")] == answers
    with zipfile.ZipFile(tmp_path / "out.xlsx") as archive:
        assert b"<f>" not in archive.read("xl/worksheets/sheet2.xml")
    assert [path.name for path in tmp_path.iterdir()] == ["out.xlsx"]


def test_parquet_types_columns_by_all_their_rows(tmp_path):
    parquet = pytest.importorskip("pyarrow.parquet")
    rows = [{"n": None, "mixed": 1, "p": None}] * 600 + [{"n": 0.5, "mixed": "x", "p": {"a": 1.0}}]
    write_rows(rows, tmp_path / "out.parquet")
    back = parquet.read_table(tmp_path / "out.parquet").to_pylist()
    assert (back[0], back[-1]) == (rows[0] | {"mixed": "1"}, rows[-1])
    assert [row.cells for row in read_rows(tmp_path / "out.parquet")] == back


@every_format
def test_a_file_is_replaced_only_when_complete(tmp_path, suffix):
    def rows():
        yield {"a": 1}
        raise KeyboardInterrupt

    path = tmp_path / f"out{suffix}"
    path.write_text("before")
    with pytest.raises(KeyboardInterrupt):
        write_rows(rows(), path)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("before", [path])
    assert write_rows([], path, ["a"]) == 0


def test_a_file_name_in_another_encoding_is_written(tmp_path):
    write_rows([{"source": "caf\udce9.txt"}], tmp_path / "out.jsonl")
    assert json.loads((tmp_path / "out.jsonl").read_text()) == {"source": "caf?.txt"}


def test_a_wrong_suffix_is_refused_before_any_work(tmp_path):
    with pytest.raises(InputError, match=r"must end in one of \.jsonl"):
        check_output(tmp_path / "out.doc")
