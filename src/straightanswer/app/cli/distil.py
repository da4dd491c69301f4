"""`straightanswer distil`."""

from typing import Annotated

import typer
from typer import Option

from straightanswer.app.cli import learning_options as shared
from straightanswer.app.cli import options
from straightanswer.app.cli.finetune import show_model
from straightanswer.app.cli.messages import say
from straightanswer.app.cli.train import StepReport

app = typer.Typer(add_completion=False)


@app.command()
def distil(
    data: shared.LabelledData,
    out: shared.ModelFolder,
    model: Annotated[str, Option(metavar="PROVIDER:NAME", help="The teacher.")],
    dataset_only: Annotated[
        bool, Option("--dataset-only", help="Write the chat data set, and train nothing.")
    ] = False,
    base: shared.Base = None,
    validation: shared.Validation = None,
    epochs: shared.Epochs = None,
    learning_rate: shared.LearningRate = None,
    max_length: shared.MaxLength = None,
    limit: shared.Limit = None,
    seed: shared.Seed = None,
    recipe: shared.RecipeFile = None,
    taxonomy: options.TaxonomyName = None,
    store: options.StorePath = None,
    no_store: options.NoStore = False,
    method: shared.OneModelMethod = None,
    base_url: options.BaseUrl = None,
    keys: options.MethodKeys = None,
    concurrency: options.Concurrency = None,
    max_cost: options.MaxCost = None,
    max_tokens_total: options.MaxTokensTotal = None,
    dry_run: options.DryRun = False,
    batch_dir: options.BatchDir = None,
    batch: options.Batch = False,
) -> None:
    """Teach a small chat model a teacher's reasons. Repeat the command to resume it."""
    from straightanswer.api.distil import distil as run

    done = run(
        data,
        out,
        model=model,
        method=method,
        base_url=base_url,
        settings=options.parse_keys(keys),
        validation=validation,
        taxonomy=taxonomy,
        recipe=recipe,
        training={
            "base": base,
            "epochs": epochs,
            "learning_rate": learning_rate,
            "max_length": max_length,
            "limit": limit,
            "seed": seed,
        },
        dataset_only=dataset_only,
        store=False if no_store else store,
        on_note=say,
        on_step=StepReport(),
        concurrency=concurrency,
        max_cost=max_cost,
        max_tokens_total=max_tokens_total,
        dry_run=dry_run,
        batch_dir=batch_dir,
        batch=batch,
    )
    if not dry_run:
        say(f"{done.dataset} holds {done.kept:,} reasons.")
    if done.manifest:
        show_model(done.manifest, out)
