"""Flags that `mine`, `repair`, `finetune` and `distil` share."""

from typing import Annotated

from typer import Option

OneModel = Annotated[
    str | None,
    Option(
        "--model",
        metavar="PROVIDER:NAME",
        help="openai, anthropic, together, deepseek or local, then the model's name.",
        rich_help_panel="Method",
    ),
]
OneModelMethod = Annotated[
    str | None,
    Option("--method", help="packed, single, cot or staged.", rich_help_panel="Method"),
]
