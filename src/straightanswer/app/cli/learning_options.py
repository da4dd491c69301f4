"""Flags that `mine`, `repair`, `finetune` and `distil` share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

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

LabelledData = Annotated[list[str], Argument(help="Tables of exchanges with gold labels.")]
ModelFolder = Annotated[
    Path, Option("-o", "--out", "--output", metavar="FOLDER", help="Where the model is written.")
]

_TRAINING = "Training"
Base = Annotated[
    str | None,
    Option(
        metavar="MODEL",
        help="A chat model's hub name or folder. Default: Qwen/Qwen2.5-7B-Instruct.",
        rich_help_panel=_TRAINING,
    ),
]
Validation = Annotated[
    str | None,
    Option(
        metavar="FILE",
        help="Fits the calibration. Default: interviews held out of DATA.",
        rich_help_panel=_TRAINING,
    ),
]
Epochs = Annotated[
    float | None,
    Option(help="Default: 3. With 0, the base stays untuned.", rich_help_panel=_TRAINING),
]
LearningRate = Annotated[float | None, Option(help="Default: 1e-4.", rich_help_panel=_TRAINING)]
MaxLength = Annotated[
    int | None, Option(help="Tokens per item. Default: 3,072.", rich_help_panel=_TRAINING)
]
Limit = Annotated[
    int | None, Option(help="Use a sample of this many items.", rich_help_panel=_TRAINING)
]
Seed = Annotated[int | None, Option(help="Default: 0.", rich_help_panel=_TRAINING)]
RecipeFile = Annotated[
    Path | None,
    Option(metavar="FILE", help="These and further settings, as YAML.", rich_help_panel=_TRAINING),
]
