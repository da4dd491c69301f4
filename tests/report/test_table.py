from straightanswer.report.table import Table
from straightanswer.report.text import literal, one_line

TABLE = Table(["run", "F1"], [["=[red]a_b|\x1b[2J", 0.12345], ["50%", None]], "Scores", ["n = 2"])


def test_text_stays_text_in_every_form():
    assert "=[red]a_b|�[2J  0.123" in TABLE.render("terminal")
    assert TABLE.render("csv") == "run,F1\n'=[red]a_b|�[2J,0.12345\n50%,\n"
    assert "| --- | ---: |\n| =\\[red\\]a\\_b\\|�\\[2J | 0.123 |" in TABLE.render("markdown")
    assert "50\\% &  \\\\\n\\bottomrule" in TABLE.render("latex")


def test_the_suffix_picks_the_form(tmp_path):
    TABLE.write(tmp_path / "t.md")
    assert (tmp_path / "t.md").read_text("utf-8") == TABLE.render("markdown")


def test_terminal_text():
    assert one_line("one\r\n two \u202ethree", 12) == "one two �th…"
    assert literal("[bold]\x07") == "\\[bold]�"
