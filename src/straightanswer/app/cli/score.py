"""`straightanswer score`."""

from typing import Annotated

import typer

from straightanswer.app.cli import options
from straightanswer.app.cli.messages import say

app = typer.Typer(add_completion=False)


@app.command()
def score(
    predictions: Annotated[
        str, typer.Argument(help="The output of `label`, a stored run, or one label a line.")
    ],
    gold: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            help="A table with gold labels. By default, those carried in PREDICTIONS.",
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print every figure as JSON.")] = False,
    taxonomy: options.TaxonomyName = None,
    store: options.StorePath = None,
    seed: Annotated[int, typer.Option(min=0, help="For the bootstrap.")] = 0,
) -> None:
    """Score predictions against gold labels. Failed or missing items count as wrong."""
    import json

    from straightanswer.api.score import score as score_predictions
    from straightanswer.report.scores import score_tables

    scored = score_predictions(predictions, gold, taxonomy=taxonomy, store=store, seed=seed)
    if as_json:
        print(json.dumps(scored.to_dict(), indent=2))
    else:
        for table in score_tables(scored):
            table.print()
    for note in scored.notes:
        say(note)
