"""`straightanswer run`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from straightanswer.app.cli import options
from straightanswer.app.cli.messages import say, with_progress
from straightanswer.report.text import counted, one_line

if TYPE_CHECKING:
    from straightanswer.api.run import Sweep

app = typer.Typer(add_completion=False)
_CHANGES = "Changes to every run"


@app.command()
def run(
    configs: Annotated[list[Path] | None, typer.Argument(help="YAML files.")] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Validate and list the runs; call nothing.")
    ] = False,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="TEXT", help="Only the runs with this in their name. Repeatable."),
    ] = None,
    schema: Annotated[
        bool, typer.Option("--schema", help="Print the JSON schema of a config.")
    ] = False,
    store: options.StorePath = None,
    no_store: options.NoStore = False,
    data: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Label this instead.", rich_help_panel=_CHANGES),
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, help="Only the first items.", rich_help_panel=_CHANGES)
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(
            metavar="PROVIDER:NAME", help="Ask this LLM instead.", rich_help_panel=_CHANGES
        ),
    ] = None,
    base_url: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Call this server instead.", rich_help_panel=_CHANGES),
    ] = None,
    keys: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="KEY=VALUE",
            help="Any key of the config: --set model.temperature=0.3",
            rich_help_panel=_CHANGES,
        ),
    ] = None,
    concurrency: options.Concurrency = None,
    max_cost: options.MaxCost = None,
    max_tokens_total: options.MaxTokensTotal = None,
    dry_run: options.DryRun = False,
    batch_dir: options.BatchDir = None,
    batch: options.Batch = False,
) -> None:
    """Run experiments and sweeps from YAML. They share one cache and one budget."""
    from straightanswer.api.run import Sweep, config_schema
    from straightanswer.report.spending import describe_estimate, describe_spending

    if schema:
        print(config_schema())
        return
    sweep = Sweep(
        *configs or (),
        data=data,
        limit=limit,
        model=model,
        base_url=base_url,
        settings=options.parse_keys(keys),
        only=only,
        store=False if no_store else store,
        on_note=say,
        concurrency=concurrency,
        max_cost=max_cost,
        max_tokens_total=max_tokens_total,
        dry_run=dry_run,
        batch_dir=batch_dir,
        batch=batch,
    )
    if check:
        sweep.check()
        print("\n".join(one_line(config.title) for config in sweep.configs))
        queries = " Queries were not run." if any(c.query for c in sweep.configs) else ""
        say(f"{counted(len(sweep.configs), 'run')}, no mistake found.{queries}")
        return
    try:
        for _ in with_progress(sweep, lambda: _progress(sweep)):
            pass
    finally:
        if not dry_run and (spending := describe_spending(sweep.spent)):
            say(spending)
    if dry_run:
        print(describe_estimate(sweep.estimate))
    else:
        _report(sweep)


def _progress(sweep: "Sweep") -> str:
    calls = counted(sweep.spent.total.calls, "call")
    return f"Run {sweep.started} of {len(sweep.configs)}, {sweep.labelled:,} labelled, {calls}"


def _report(sweep: "Sweep") -> None:
    from straightanswer.report.comparison import terminal_tables

    for table in terminal_tables(sweep.standings) if sweep.standings else ():
        table.print()
    if sweep.stopped:
        left = counted(len(sweep.configs) - sweep.started, "run")
        say(f"Stopped: {sweep.stopped}")
        say(f"{left} not started. The same command goes on from here, and repeats no call.")
    elif sweep.failures:
        failed = counted(sweep.failures.total(), "row")
        say(f"{failed} failed. `straightanswer runs show RUN` says why; a rerun retries them.")
    if sweep.stopped or sweep.failures:
        raise typer.Exit(1)
    say("For a run's labels: straightanswer export results RUN -o FILE")
