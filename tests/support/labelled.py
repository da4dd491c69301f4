"""Invented results, and a way to run a command on them."""

from straightanswer.app.cli import main
from straightanswer.core.exchange import Exchange, Item
from straightanswer.core.result import Result
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.core.verdict import Verdict
from straightanswer.report.rows import write_rows


def result(number, label, columns=None, **facts):
    taxonomy = Taxonomy.default()
    exchange = Exchange.of(f"Question {number}?", f"Answer {number}.", **facts)
    verdict = Verdict(clarity=taxonomy.parents[label], evasion=label) if label else None
    return Result.build(
        Item(exchange, columns or {}), verdict or Verdict.failed("no"), "x", taxonomy
    )


def saved(results, path):
    write_rows((entry.to_row() for entry in results), path)
    return path


def command(*arguments):
    """Run the CLI and return its exit status."""
    try:
        main(list(map(str, arguments)))
    except SystemExit as stop:
        return stop.code
    return 0
