"""`straightanswer runs`."""

from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from straightanswer.app.cli import options
from straightanswer.app.cli.messages import say
from straightanswer.core.errors import InputError
from straightanswer.report.text import counted

app = typer.Typer(add_completion=False)
DIFFERENCES_SHOWN = 20
SUB_QUESTION_WIDTH = 40

AsJson = Annotated[bool, typer.Option("--json", help="Print it as JSON.")]


@app.callback(invoke_without_command=True)
def runs(context: typer.Context, store: options.StorePath = None, as_json: AsJson = False) -> None:
    """List, show, compare and delete stored runs. On its own, it lists them."""
    context.obj = store
    if context.invoked_subcommand is None:
        list_runs(context, store, as_json)


@app.command("list")
def list_runs(
    context: typer.Context, store: options.StorePath = None, as_json: AsJson = False
) -> None:
    """List the stored runs, oldest first."""
    from straightanswer.api import runs as api
    from straightanswer.report.runs import runs_table

    found = api.list_runs(store or context.obj)
    if as_json:
        _print_json(runs_table(found).to_dicts())
    elif found:
        runs_table(found).print()
    else:
        say("There are no runs yet. `straightanswer label` and `straightanswer run` make them.")


@app.command()
def show(
    context: typer.Context,
    run: Annotated[str, typer.Argument(help="Its number, NAME, NAME:VERSION or last.")] = "last",
    item: Annotated[
        str | None, typer.Argument(help="An id, or a row from 1: show its prompts and replies.")
    ] = None,
    store: options.StorePath = None,
    as_json: AsJson = False,
) -> None:
    """Show a run's scores, routes, stages and cost, or one item's whole trace."""
    from straightanswer.api import runs as api
    from straightanswer.report.runs import run_heading, run_tables, trace_text

    if item is not None:
        trace = api.trace(run, item, store or context.obj)
        if as_json:
            steps = [asdict(step) | {"call": call} for step, call in trace.steps]
            _print_json({"result": trace.result.to_row(), "steps": steps})
        else:
            print(trace_text(trace))
        return
    found = api.inspect_run(run, store or context.obj)
    if as_json:
        routes, stages = found.breakdown.route_rows(), found.breakdown.stage_rows()
        facts = asdict(found.run) | {"taxonomy": found.run.taxonomy.name, "usage": found.usage}
        _print_json(facts | {"scores": found.scores, "routes": routes, "stages": stages})
        return
    print(run_heading(found), end="\n\n")
    for table in run_tables(found):
        table.print()


@app.command()
def compare(
    context: typer.Context,
    runs: Annotated[
        list[str], typer.Argument(help="Numbers, a range such as 3-7, or a sweep's name.")
    ],
    baseline: Annotated[
        str | None, typer.Option(metavar="RUN", help="Test against this run, not the first.")
    ] = None,
    items: Annotated[
        bool, typer.Option("--items", help="List every item on which two runs differ.")
    ] = False,
    form: Annotated[
        Literal["terminal", "csv", "markdown", "latex"], typer.Option("--format")
    ] = "terminal",
    out: Annotated[
        Path | None,
        typer.Option("-o", "--out", "--output", help="A .csv, .md, .tex, .xlsx or .json file."),
    ] = None,
    store: options.StorePath = None,
) -> None:
    """Compare runs: scores, intervals, a paired test against a baseline, tokens and cost."""
    from straightanswer.api import runs as api
    from straightanswer.report import comparison as report
    from straightanswer.report.table import TEXT_SUFFIXES

    store = store or context.obj
    standings = api.compare_runs(*runs, baseline=baseline, store=store)
    numbers = [row.run.id for row in standings.rows]
    if items:
        if len(numbers) != 2:
            raise InputError(f"--items compares two runs, and these are {len(numbers)}.")
        first, second = numbers
        table = report.differences_table(api.differences(first, second, store), first, second)
    elif out or form != "terminal":
        for_print = out.suffix.lower() in TEXT_SUFFIXES if out else form != "csv"
        table = report.standings_table(standings, numbers_only=not for_print)
        for note in () if for_print else standings.notes:
            say(note)
    else:
        for table in report.terminal_tables(standings):
            table.print()
        if len(numbers) == 2:
            _print_first_differences(numbers[0], numbers[1], store)
        return
    if out:
        table.write(out)
        say(f"Wrote {out}.")
    else:
        table.print(form)


@app.command()
def delete(
    context: typer.Context,
    runs: Annotated[list[str], typer.Argument(help="Numbers, a range such as 3-7, or last.")],
    store: options.StorePath = None,
) -> None:
    """Delete runs, and wipe every text and call that no other run uses from the disk."""
    from straightanswer.api.runs import delete_runs

    deleted = delete_runs(*runs, store=store or context.obj)
    say(f"Deleted {counted(len(deleted), 'run')}: {', '.join(str(run.id) for run in deleted)}.")


def _print_first_differences(first: int, second: int, store: Path | None) -> None:
    from straightanswer.api.runs import differences
    from straightanswer.report.comparison import differences_table

    found = list(islice(differences(first, second, store), DIFFERENCES_SHOWN + 1))
    if not found:
        print("The two runs differ on none of the items that they share.")
        return
    differences_table(found[:DIFFERENCES_SHOWN], first, second, SUB_QUESTION_WIDTH).print()
    if len(found) > DIFFERENCES_SHOWN:
        say(f"These are the first {DIFFERENCES_SHOWN}. --items lists them all.")


def _print_json(value: Any) -> None:
    from straightanswer.store.records import to_json

    print(to_json(value))
