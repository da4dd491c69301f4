"""`straightanswer export`."""

from pathlib import Path
from typing import Annotated

import typer

from straightanswer.app.cli import options
from straightanswer.app.cli.messages import say
from straightanswer.report.text import counted

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    help="Write a run's rows, a submission, a Neo4j graph or corrections.",
)
_OUT = ("-o", "--out", "--output")
_SERVER = "Server (the password comes from NEO4J_PASSWORD or the credentials file)"


@app.command()
def results(
    run: Annotated[str, typer.Argument(help="Its number, NAME, NAME:VERSION or last.")] = "last",
    out: Annotated[
        Path, typer.Option(*_OUT, help="A .jsonl, .csv, .xlsx or .parquet file.")
    ] = Path("results.jsonl"),
    store: options.StorePath = None,
) -> None:
    """Write a stored run's rows as `label` does, with people's corrections."""
    from straightanswer.api.export import export_results

    say(f"Wrote {counted(export_results(run, out, store, say), 'row')} to {out}.")


@app.command()
def submission(
    run: Annotated[str, typer.Argument(help="Its number, NAME, NAME:VERSION or last.")],
    subtask: Annotated[str, typer.Option(help="1 or clarity; 2 or evasion.")] = "1",
    out: Annotated[
        Path | None, typer.Option(*_OUT, help="The zip; by default submission-SUBTASK.zip.")
    ] = None,
    store: options.StorePath = None,
) -> None:
    """Write the competition's zip. A run with failed or missing items is refused."""
    from straightanswer.api.export import export_submission

    out = out or Path(f"submission-{subtask}.zip")
    say(f"Wrote {counted(export_submission(run, out, subtask, store, say), 'label')} to {out}.")


@app.command()
def neo4j(
    runs: Annotated[
        list[str] | None, typer.Argument(help="By default every stored run; none with --data.")
    ] = None,
    data: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="Load this data set as QA nodes.")
    ] = None,
    split: Annotated[
        str | None, typer.Option(help="Its flag: train, valid, test or evaluation.")
    ] = None,
    credentials: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="YAML with neo4j-url, neo4j-user and neo4j-password.",
            rich_help_panel=_SERVER,
        ),
    ] = None,
    url: Annotated[
        str | None, typer.Option(help="bolt://HOST:7687, or NEO4J_URI.", rich_help_panel=_SERVER)
    ] = None,
    user: Annotated[
        str | None, typer.Option(help="Or NEO4J_USERNAME.", rich_help_panel=_SERVER)
    ] = None,
    database: Annotated[
        str | None, typer.Option(help="Or NEO4J_DATABASE.", rich_help_panel=_SERVER)
    ] = None,
    store: options.StorePath = None,
) -> None:
    """Send runs, with their texts, or a data set to a Neo4j graph. Repeating it changes nothing."""
    from straightanswer.api.export import export_neo4j

    done = export_neo4j(
        runs or (),
        data=data,
        split=split,
        credentials=credentials,
        url=url,
        user=user,
        database=database,
        store=store,
        on_note=say,
    )
    if data:
        say(f"Loaded {counted(done.items, 'item')} as {split}.")
    if runs or not data:
        say(f"Exported {counted(done.runs, 'run')} with {counted(done.results, 'result')}.")


@app.command()
def corrections(
    run: Annotated[str | None, typer.Argument(help="By default, every stored run.")] = None,
    out: Annotated[
        Path, typer.Option(*_OUT, help="A .jsonl, .csv, .xlsx or .parquet file.")
    ] = Path("corrections.jsonl"),
    store: options.StorePath = None,
) -> None:
    """Write the exchanges that people labelled, as a table that `train` reads."""
    from straightanswer.api.corrections import export_corrections

    say(f"Wrote {counted(export_corrections(out, run, store), 'row')} to {out}.")
