"""`straightanswer read`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from straightanswer.app.cli import options
from straightanswer.app.cli.messages import say
from straightanswer.report.text import counted

app = typer.Typer(add_completion=False)
MOST_PROBLEMS_SHOWN = 50


@app.command()
def read(
    files: Annotated[
        list[str], typer.Argument(help="Transcripts, tables or folders; - for standard input.")
    ],
    out: Annotated[
        Path | None,
        typer.Option(
            "-o",
            "--out",
            "--output",
            help="Save the exchanges, to edit and give to `label`: a .jsonl, .csv, .xlsx or "
            ".parquet file; - for JSONL on standard output.",
        ),
    ] = None,
    in_full: Annotated[
        bool, typer.Option("--all", help="Show every speaker and every passage, unshortened.")
    ] = False,
    respondent: options.Respondents = None,
    asker: options.Askers = None,
    debates: options.Debates = False,
    split: options.SplitRows = False,
    question_column: options.Column = None,
    answer_column: options.Column = None,
    sub_question_column: options.Column = None,
    respondent_column: options.Column = None,
    interview_column: options.Column = None,
    speaker_column: options.Column = None,
    text_column: options.Column = None,
) -> None:
    """Show the speakers, roles and exchanges found, without labelling."""
    from straightanswer.api.read import Reading, exchange_rows
    from straightanswer.report.preview import Preview
    from straightanswer.report.rows import write_json_lines

    reading = Reading(
        *files,
        on_note=say,
        respondent=respondent,
        asker=asker,
        debates=debates,
        split=split,
        question_column=question_column,
        answer_column=answer_column,
        sub_question_column=sub_question_column,
        respondent_column=respondent_column,
        interview_column=interview_column,
        speaker_column=speaker_column,
        text_column=text_column,
    )
    previewed = Preview(brief=bool(out) and not in_full, in_full=in_full).passing(reading)
    if out is None:
        for _ in previewed:
            sys.stdout.flush()
    elif str(out) == "-":
        write_json_lines(exchange_rows(reading), sys.stdout.buffer)
    else:
        say(f"Wrote {counted(reading.write(out, previewed), 'exchange')} to {out}.")
    for problem in reading.problems[:MOST_PROBLEMS_SHOWN]:
        say(f"Not read: {problem}")
    if (more := len(reading.problems) - MOST_PROBLEMS_SHOWN) > 0:
        say(f"Not read: {more:,} more.")
    raise typer.Exit(1 if reading.problems else 0)
