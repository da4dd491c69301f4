"""`straightanswer mine`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from straightanswer.app.cli import options
from straightanswer.app.cli.learning_options import LabelledData, OneModel, OneModelMethod
from straightanswer.app.cli.messages import say

app = typer.Typer(add_completion=False)

CONFUSIONS_SHOWN = 8


@app.command()
def mine(
    data: LabelledData,
    out: Annotated[Path, Option("-o", "--out", metavar="LIBRARY.jsonl", help="Where to write.")],
    predictions: Annotated[
        Path | None,
        Option(metavar="FILE", help="Labels or probabilities for DATA, in place of a new run."),
    ] = None,
    anchors: Annotated[int, Option(min=1, help="Anchors among the labels outside the gate.")] = 6,
    boundaries: Annotated[int, Option(min=0, help="Boundaries among those labels.")] = 14,
    taxonomy: options.TaxonomyName = None,
    store: options.StorePath = None,
    no_store: options.NoStore = False,
    method: OneModelMethod = None,
    model: OneModel = None,
    base_url: options.BaseUrl = None,
    keys: options.MethodKeys = None,
    concurrency: options.Concurrency = None,
    max_cost: options.MaxCost = None,
    max_tokens_total: options.MaxTokensTotal = None,
    dry_run: options.DryRun = False,
    batch_dir: options.BatchDir = None,
    batch: options.Batch = False,
) -> None:
    """Pick worked examples from labelled data. With an LLM, also write reasons and guides."""
    from straightanswer.api.mine import mine as run
    from straightanswer.report.table import Table
    from straightanswer.report.text import counted

    mined = run(
        data,
        out,
        predictions=predictions,
        method=method,
        model=model,
        base_url=base_url,
        settings=options.parse_keys(keys),
        taxonomy=taxonomy,
        anchors=anchors,
        boundaries=boundaries,
        store=False if no_store else store,
        on_note=say,
        concurrency=concurrency,
        max_cost=max_cost,
        max_tokens_total=max_tokens_total,
        dry_run=dry_run,
        batch_dir=batch_dir,
        batch=batch,
    )
    if dry_run:
        return
    examples = mined.library.examples
    shown = Counter((example.label, example.confused_as) for example in examples)
    rows = [(*pair, count, shown[pair]) for pair, count in mined.confusions.items()]
    title = f"The most frequent confusions in {counted(mined.items, 'item')}"
    Table(("Gold", "Taken for", "Errors", "Boundaries"), rows[:CONFUSIONS_SHOWN], title).print()
    say(
        f"Wrote {counted(len(examples), 'example')} and "
        f"{counted(len(mined.library.guides), 'guide')}. Use them with: --set library={out}"
    )
