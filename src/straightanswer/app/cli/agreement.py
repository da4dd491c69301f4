"""`straightanswer agreement`."""

from typing import Annotated, Literal

import typer

from straightanswer.app.cli import options

app = typer.Typer(add_completion=False)


@app.command()
def agreement(
    sources: Annotated[
        list[str],
        typer.Argument(
            help="Coded sheets, tables with annotator1, annotator2..., `app` for the codes given "
            "in the app, and results or stored runs for the model's labels."
        ),
    ],
    audit: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="A coded sheet, as for `rates`.")
    ] = None,
    level: Annotated[
        Literal["clarity", "evasion", "plain"] | None,
        typer.Option(help="By default, the finest that every coder gave."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print every figure as JSON.")] = False,
    taxonomy: options.TaxonomyName = None,
    store: options.StorePath = None,
) -> None:
    """Measure agreement among coders and the model: alpha, kappa and where they differ."""
    import json

    from straightanswer.api.agreement import agreement as measure

    found = measure(*sources, *audit or (), level=level, taxonomy=taxonomy, store=store)
    if as_json:
        print(json.dumps(found.to_dict(), indent=2))
    else:
        for table in found.tables():
            table.print()
