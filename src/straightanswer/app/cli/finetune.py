"""`straightanswer finetune`."""

from pathlib import Path
from typing import TYPE_CHECKING

import typer

from straightanswer.app.cli import learning_options as shared
from straightanswer.app.cli import options
from straightanswer.app.cli.messages import say
from straightanswer.app.cli.train import StepReport

if TYPE_CHECKING:
    from straightanswer.local.causal import ChatManifest

app = typer.Typer(add_completion=False)


@app.command()
def finetune(
    data: shared.LabelledData,
    out: shared.ModelFolder,
    base: shared.Base = None,
    validation: shared.Validation = None,
    epochs: shared.Epochs = None,
    learning_rate: shared.LearningRate = None,
    max_length: shared.MaxLength = None,
    limit: shared.Limit = None,
    seed: shared.Seed = None,
    recipe: shared.RecipeFile = None,
    taxonomy: options.TaxonomyName = None,
) -> None:
    """Fine-tune a chat model with LoRA. Repeat the command to resume it."""
    from straightanswer.api.finetune import finetune as run

    manifest = run(
        data,
        out,
        validation=validation,
        taxonomy=taxonomy,
        recipe=recipe,
        on_note=say,
        on_step=StepReport(),
        base=base,
        epochs=epochs,
        learning_rate=learning_rate,
        max_length=max_length,
        limit=limit,
        seed=seed,
    )
    show_model(manifest, out)


def show_model(manifest: "ChatManifest", folder: Path) -> None:
    from straightanswer.report.table import Table

    how = f"On the {manifest.validation_items:,} validation items that fitted its calibration."
    Table(("Level", "Macro-F1"), list(manifest.scores.items()), manifest.name, [how]).print()
    say(f"Use it with: straightanswer label FILE --model {folder}")
