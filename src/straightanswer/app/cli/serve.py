"""`straightanswer serve`."""

import webbrowser
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Annotated

import typer

from straightanswer.app.cli import options
from straightanswer.app.cli.messages import say
from straightanswer.core.errors import require_extra

app = typer.Typer(add_completion=False)


@app.command()
def serve(
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, help="Without it, 8642, or a free one if that is taken."),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the app in your browser.")] = True,
    reviewer: Annotated[
        str, typer.Option(metavar="NAME", help="The name to suggest for corrections.")
    ] = "",
    store: options.StorePath = None,
    config: Annotated[
        Path | None, typer.Option(help="Offer the method of a YAML file. Flags win over it.")
    ] = None,
    taxonomy: options.TaxonomyName = None,
    method: options.MethodName = None,
    model: options.Models = None,
    base_url: options.BaseUrl = None,
    keys: options.MethodKeys = None,
    concurrency: options.Concurrency = None,
    max_cost: options.MaxCost = None,
    max_tokens_total: options.MaxTokensTotal = None,
) -> None:
    """Start the review app on this machine: label a transcript, read the report and correct it."""
    require_extra("web", "fastapi", "fastapi_offline", "uvicorn")
    from straightanswer.app.web import server
    from straightanswer.app.web.workspace import Workspace

    workspace = Workspace.create(
        store,
        reviewer,
        config=config,
        taxonomy=taxonomy,
        method=method,
        model=model,
        base_url=base_url,
        settings=options.parse_keys(keys),
        concurrency=concurrency,
        max_cost=max_cost,
        max_tokens_total=max_tokens_total,
    )

    def announce(url: str) -> None:
        say(f"The app is at {url} for this machine only. Ctrl+C stops it.")
        if browser:
            # Some browsers do not return until they are closed.
            Thread(target=webbrowser.open, args=(url,), daemon=True).start()

    with suppress(KeyboardInterrupt):
        server.serve(workspace, port, announce)
