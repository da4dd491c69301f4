"""`straightanswer rates`."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from straightanswer.app.cli import options
from straightanswer.app.cli.messages import say

app = typer.Typer(add_completion=False)


@app.command()
def rates(
    results: Annotated[str, typer.Argument(help="The output of `label`, or a stored run.")],
    more_columns: Annotated[list[str] | None, typer.Argument(hidden=True, metavar="")] = None,
    by: Annotated[
        list[str] | None,
        Option(metavar="COLUMN...", help="respondent, file, year, month, or any other columns."),
    ] = None,
    level: Annotated[
        Literal["clarity", "evasion", "plain"],
        Option(help="Which labels to count; plain is the summary's words."),
    ] = "clarity",
    unit: Annotated[
        Literal["sub-question", "turn", "thread"], Option(help="What counts as one.")
    ] = "sub-question",
    audit: Annotated[
        list[str] | None,
        Option(
            metavar="FILE",
            help="A coded sheet from `audit`, or `app` for the codes given there. Repeatable.",
        ),
    ] = None,
    join: Annotated[
        Path | None,
        Option(metavar="FILE", help="Facts by speaker, with optional from and to dates."),
    ] = None,
    join_on: Annotated[
        Literal["respondent", "asker"], Option(help="Whose facts to attach.")
    ] = "respondent",
    dates: Annotated[
        Literal["day-first", "month-first"] | None, Option(help="How to read 01/02/2024.")
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="Also write .csv, .xlsx, .jsonl, .parquet, .md or .tex."),
    ] = None,
    plot: Annotated[Path | None, Option(metavar="FILE", help="Draw a .png, .svg or .pdf.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print every figure as JSON.")] = False,
    taxonomy: options.TaxonomyName = None,
    store: options.StorePath = None,
) -> None:
    """Give the share of each label in groups, with intervals clustered by interview."""
    import json

    from straightanswer.api.rates import rates as count
    from straightanswer.api.result_rows import check_not_input
    from straightanswer.report import rate_plot, rows, table

    if more_columns and not by:
        raise typer.BadParameter("give one file of results, and put columns after --by.")
    if plot:
        rate_plot.check_plot(plot)
    if output:
        rows.check_output(output, table.SUFFIXES)
        check_not_input(output, results, join, *audit or ())
    found = count(
        results,
        [name for given in (*(by or ()), *(more_columns or ())) for name in given.split(",")],
        level=level,
        unit=unit,
        audit=audit,
        join=join,
        join_on=join_on,
        dates=dates,
        taxonomy=taxonomy,
        store=store,
    )
    if as_json:
        print(json.dumps(found.to_dict(), indent=2))
    else:
        found.table().print()
    for path, write in ((output, found.write), (plot, found.plot)):
        if path:
            write(path)
            say(f"Wrote {path}.")
