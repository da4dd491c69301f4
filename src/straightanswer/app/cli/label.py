"""`straightanswer label`."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from straightanswer.app.cli import options
from straightanswer.app.cli.messages import say, with_progress
from straightanswer.report.text import counted

if TYPE_CHECKING:
    from straightanswer.api.label import Labelling
    from straightanswer.core.result import Result
    from straightanswer.report.summary import Summary

app = typer.Typer(add_completion=False)
MOST_PROBLEMS_SHOWN = 50


@app.command()
def label(
    files: Annotated[
        list[str] | None,
        typer.Argument(help="Transcripts, tables or folders; - for standard input."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            "-o",
            "--out",
            "--output",
            help="A .jsonl, .csv, .xlsx, .parquet or .html file; - for JSONL on standard output.",
        ),
    ] = None,
    config: Annotated[
        Path | None, typer.Option(help="Take the method from a YAML file. Flags win over it.")
    ] = None,
    taxonomy: options.TaxonomyName = None,
    store: options.StorePath = None,
    no_store: options.NoStore = False,
    scheduler: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Read and label on a Dask cluster, or 'local'."),
    ] = None,
    respondent: options.Respondents = None,
    asker: options.Askers = None,
    debates: options.Debates = False,
    split: options.SplitRows = False,
    split_with: Annotated[
        str | None,
        typer.Option(
            metavar="PROVIDER:NAME",
            help="Have an LLM rewrite each turn as standalone sub-questions.",
            rich_help_panel="Reading",
        ),
    ] = None,
    clean: Annotated[
        list[str] | None,
        typer.Option(
            metavar="STEP",
            help="spelling, spacing, names, fillers or punctuation. Repeatable.",
            rich_help_panel="Reading",
        ),
    ] = None,
    question_column: options.Column = None,
    answer_column: options.Column = None,
    sub_question_column: options.Column = None,
    respondent_column: options.Column = None,
    interview_column: options.Column = None,
    speaker_column: options.Column = None,
    text_column: options.Column = None,
    method: options.MethodName = None,
    model: options.Models = None,
    base_url: options.BaseUrl = None,
    keys: options.MethodKeys = None,
    concurrency: options.Concurrency = None,
    timeout: options.Timeout = None,
    attempts: options.Attempts = None,
    max_cost: options.MaxCost = None,
    max_tokens_total: options.MaxTokensTotal = None,
    dry_run: options.DryRun = False,
    batch_dir: options.BatchDir = None,
    batch: options.Batch = False,
) -> None:
    """Find each question in transcripts or tables, and say how it was answered."""
    from straightanswer.api.label import Labelling
    from straightanswer.report.spending import describe_estimate, describe_spending

    labelling = Labelling(
        *files or (),
        method=method,
        model=model,
        base_url=base_url,
        settings=options.parse_keys(keys),
        taxonomy=taxonomy,
        config=config,
        clean=clean,
        split_with=split_with,
        respondent=respondent,
        asker=asker,
        store=False if no_store else store,
        scheduler=scheduler,
        on_note=say,
        debates=debates,
        split=split,
        question_column=question_column,
        answer_column=answer_column,
        sub_question_column=sub_question_column,
        respondent_column=respondent_column,
        interview_column=interview_column,
        speaker_column=speaker_column,
        text_column=text_column,
        concurrency=concurrency,
        timeout=timeout,
        attempts=attempts,
        max_cost=max_cost,
        max_tokens_total=max_tokens_total,
        dry_run=dry_run,
        batch_dir=batch_dir,
        batch=batch,
    )
    results = with_progress(labelling, lambda: _progress(labelling))
    try:
        if dry_run:
            list(results)
            print(describe_estimate(labelling.estimate))
        else:
            _deliver(labelling, results, out)
    except KeyboardInterrupt:
        say("Stopped." if no_store else "Stopped. The same command goes on from here.")
        raise typer.Exit(1) from None
    finally:
        if not dry_run and (spending := describe_spending(labelling.spent)):
            say(spending)
    _report_trouble(labelling)
    raise typer.Exit(0 if labelling.complete else 1)


def _deliver(labelling: "Labelling", results: Iterable["Result"], out: Path | None) -> None:
    from straightanswer.methods.accuracy import measured_accuracy
    from straightanswer.report.rows import write_json_lines
    from straightanswer.report.summary import Summary
    from straightanswer.report.terminal import print_results, summary_table

    if out is None:
        print_results(results, labelling.taxonomy)
        sys.stdout.flush()
        say(f"\n{measured_accuracy(labelling.plan.strategy.type, labelling.model)}")
    elif str(out) == "-":
        write_json_lines((result.to_row() for result in results), sys.stdout.buffer)
    else:
        summary = Summary(labelling.taxonomy)
        labelling.write(out, _counted_in(summary, results))
        summary_table(summary).print()
        say(f"Wrote {out}.")


def _counted_in(summary: "Summary", results: Iterable["Result"]) -> Iterator["Result"]:
    for result in results:
        summary.add(result)
        yield result


def _progress(labelling: "Labelling") -> str:
    calls = labelling.spent.total.calls
    return f"{labelling.labelled:,} labelled" + (f", {counted(calls, 'call')}" if calls else "")


def _report_trouble(labelling: "Labelling") -> None:
    for problem in labelling.problems[:MOST_PROBLEMS_SHOWN]:
        say(f"Not read: {problem}")
    if (more := len(labelling.problems) - MOST_PROBLEMS_SHOWN) > 0:
        say(f"Not read: {more:,} more.")
    for error, count in labelling.failures.most_common():
        say(f"{counted(count, 'row')} failed: {error}")
    if labelling.stopped and labelling.stopped not in labelling.failures:
        say(f"Stopped: {labelling.stopped}")
