"""`straightanswer calibrate`."""

from pathlib import Path
from typing import Annotated

import typer

from straightanswer.app.cli import options
from straightanswer.app.cli.messages import say

app = typer.Typer(add_completion=False)


@app.command()
def calibrate(
    data: Annotated[str, typer.Argument(help="A table of exchanges with gold labels.")],
    out: Annotated[
        Path | None,
        typer.Option("-o", "--out", help="Save here, instead of where later runs find it."),
    ] = None,
    taxonomy: options.TaxonomyName = None,
    store: options.StorePath = None,
    no_store: options.NoStore = False,
    method: options.MethodName = None,
    model: options.Models = None,
    base_url: options.BaseUrl = None,
    keys: options.MethodKeys = None,
    concurrency: options.Concurrency = None,
    max_cost: options.MaxCost = None,
    max_tokens_total: options.MaxTokensTotal = None,
    batch_dir: options.BatchDir = None,
    batch: options.Batch = False,
) -> None:
    """Fit a method's temperature, blend and decision rule to a labelled sample."""
    from straightanswer.api.calibrate import calibrate as fit
    from straightanswer.report.table import Table

    done = fit(
        data,
        out=out,
        method=method,
        model=model,
        base_url=base_url,
        settings=options.parse_keys(keys),
        taxonomy=taxonomy,
        store=False if no_store else store,
        on_note=say,
        concurrency=concurrency,
        max_cost=max_cost,
        max_tokens_total=max_tokens_total,
        batch_dir=batch_dir,
        batch=batch,
    )
    after = done.after.levels if done.after else {}
    rows = [
        [level, score.macro_f1, after[level].macro_f1 if after else None]
        for level, score in done.before.levels.items()
    ]
    how = "After: each item decided by a fit to the other interviews."
    notes = [how if after else "There are too few interviews to check the fit on others."]
    Table(["Macro-F1", "before", "after"], rows, f"Fitted to {done.items:,} items", notes).print()
    use = (
        f"Use it with --set calibration={out}" if out else "Later runs use it until it is deleted."
    )
    say(f"Saved {done.path}. {use}")
