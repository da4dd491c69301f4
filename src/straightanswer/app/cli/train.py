"""`straightanswer train`."""

from math import ceil
from pathlib import Path
from statistics import fmean
from time import monotonic
from typing import Annotated

import typer
from typer import Argument, Option

from straightanswer.app.cli.messages import say
from straightanswer.app.cli.options import TaxonomyName

app = typer.Typer(add_completion=False)


@app.command()
def train(
    data: Annotated[
        list[str],
        Argument(help="Tables with labels or probabilities, such as the output of `label`."),
    ],
    output: Annotated[
        Path, Option("--output", "-o", metavar="FOLDER", help="Where the model is written.")
    ],
    validation: Annotated[
        str | None,
        Option(metavar="FILE", help="Fits the calibration. Default: 15% of DATA, by interview."),
    ] = None,
    test: Annotated[str | None, Option(metavar="FILE", help="Scored, and nothing else.")] = None,
    taxonomy: TaxonomyName = None,
    base: Annotated[
        str | None,
        Option(
            metavar="MODEL",
            help="Start from bundled (default), a trained folder, or a BERT or DeBERTa-v3 model.",
        ),
    ] = None,
    epochs: Annotated[float | None, Option(help="Passes over the data. Default: 2.")] = None,
    learning_rate: Annotated[float | None, Option(help="Default: 8e-5.")] = None,
    seed: Annotated[int | None, Option(help="Default: 0.")] = None,
    recipe: Annotated[
        Path | None, Option(metavar="FILE", help="These and further settings, as YAML.")
    ] = None,
    interview_column: Annotated[
        str | None, Option(metavar="NAME", help="The column that names each row's interview.")
    ] = None,
) -> None:
    """Train a small encoder that labels without a key. Repeat the command to resume it."""
    from straightanswer.api.train import train as run
    from straightanswer.reading.options import ReadOptions
    from straightanswer.report.table import Table

    manifest = run(
        data,
        output,
        validation=validation,
        test=test,
        taxonomy=taxonomy,
        recipe=recipe,
        read=ReadOptions(interview_column=interview_column),
        on_note=say,
        on_step=StepReport(),
        base=base,
        epochs=epochs,
        learning_rate=learning_rate,
        seed=seed,
    )
    columns = ("Set", "Items", "Clarity F1", "Evasion F1", "Sure", "Right when sure")
    rows = [
        (role, each.items, each.clarity_f1, each.evasion_f1, each.sure_share, each.sure_accuracy)
        for role, each in manifest.scores.items()
    ]
    Table(columns, rows, notes=[f"{r}: {each.data}" for r, each in manifest.scores.items()]).print()
    say(f"Use it with: straightanswer label FILE --model {output}")


class StepReport:
    """Prints a line every half minute, which reads as well in a log as on a terminal."""

    def __init__(self) -> None:
        self.losses: list[float] = []
        self.since: float | None = None

    def __call__(self, step: int, steps: int, loss: float) -> None:
        if self.since is None:
            self.since = monotonic()
            return
        self.losses.append(loss)
        if (elapsed := monotonic() - self.since) >= 30:
            minutes = ceil((steps - step) * elapsed / len(self.losses) / 60)
            say(f"Step {step:,} of {steps:,}: loss {fmean(self.losses):.3f}, {minutes} min left.")
            self.losses, self.since = [], monotonic()
