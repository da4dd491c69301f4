"""`straightanswer report`."""

from pathlib import Path
from typing import Annotated

import typer

from straightanswer.app.cli.messages import say
from straightanswer.app.cli.options import StorePath

app = typer.Typer(add_completion=False)


@app.command()
def report(
    run: Annotated[str, typer.Argument(help="A stored run's number or name, or `last`.")] = "last",
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="OUT", help="Without it, report-RUN.html."),
    ] = None,
    title: Annotated[str | None, typer.Option(help="The page's heading.")] = None,
    store: StorePath = None,
) -> None:
    """Write a stored run, with its corrections, as one HTML page that can be sent to anyone."""
    from straightanswer.api.report import run_to_report, write_report
    from straightanswer.report.text import counted

    results = run_to_report(run, store)
    path = output or Path(f"report-{results.run.id if results.run else run}.html")
    count = write_report(results, path, title=title)
    say(f"Wrote {counted(count, 'question')} to {path}.")
