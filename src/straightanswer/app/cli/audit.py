"""`straightanswer audit`."""

from pathlib import Path
from typing import Annotated

import typer

from straightanswer.app.cli import options
from straightanswer.app.cli.messages import say

app = typer.Typer(add_completion=False)


@app.command()
def audit(
    results: Annotated[str, typer.Argument(help="The output of `label`, or a stored run.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The sheet to write: .xlsx, .csv or .jsonl.")
    ] = Path("audit.xlsx"),
    size: Annotated[
        int, typer.Option("--size", "-n", min=1, help="How many exchanges to draw.")
    ] = 200,
    seed: Annotated[int, typer.Option(help="The same seed draws the same sample.")] = 0,
    taxonomy: options.TaxonomyName = None,
    store: options.StorePath = None,
) -> None:
    """Draw a random sample for blind coding, with which `rates` corrects the model's errors."""
    from straightanswer.api.audit import audit as draw
    from straightanswer.report.text import counted

    sheet = draw(results, output, size=size, seed=seed, taxonomy=taxonomy, store=store)
    say(
        f"Wrote {counted(len(sheet), 'exchange')} to {output}. Fill in 'label' from the top down, "
        f"skipping none, then run: straightanswer rates {results} --audit {output}"
    )
