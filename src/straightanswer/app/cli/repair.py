"""`straightanswer repair`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from straightanswer.app.cli import options
from straightanswer.app.cli.learning_options import OneModel
from straightanswer.app.cli.messages import say

app = typer.Typer(add_completion=False)


@app.command()
def repair(
    config: Annotated[Path, Argument(help="A YAML file with the model, the data and the rounds.")],
    out: Annotated[
        Path | None,
        Option("-o", "--out", metavar="FOLDER", help="Default: CONFIG's name with -repair."),
    ] = None,
    data: Annotated[
        list[str] | None, Option(metavar="FILE", help="Labelled items, in place of the config's.")
    ] = None,
    keys: Annotated[
        list[str] | None,
        Option("--set", metavar="KEY=VALUE", help="Any key of the config: --set iterations=3"),
    ] = None,
    check: Annotated[
        bool, Option("--check", help="Check the config, prompts and data; call nothing.")
    ] = False,
    store: options.StorePath = None,
    no_store: options.NoStore = False,
    model: OneModel = None,
    base_url: options.BaseUrl = None,
    concurrency: options.Concurrency = None,
    max_cost: options.MaxCost = None,
    max_tokens_total: options.MaxTokensTotal = None,
    dry_run: options.DryRun = False,
    batch_dir: options.BatchDir = None,
    batch: options.Batch = False,
) -> None:
    """Improve a prompt from its mistakes. Repeat the command to resume it."""
    from straightanswer.api.repair import repair as run
    from straightanswer.api.repair_files import PROMPT, rounds_table

    done = run(
        config,
        out,
        data=data or (),
        model=model,
        base_url=base_url,
        settings=options.parse_keys(keys),
        check=check,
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
        print(f"{config} is sound.")
    elif not dry_run:
        rounds_table(done.rounds).print()
        say(
            f"The prompt is in {done.folder / PROMPT}. These items chose it, so they flatter it: "
            "report its score on others."
        )
