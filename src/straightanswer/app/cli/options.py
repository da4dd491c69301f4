"""Flags that several commands share, so that each is spelled and explained once."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from straightanswer.core.errors import InputError

_METHOD = "Method"
_CALLS = "LLM calls"

MethodName = Annotated[
    str | None,
    Option(
        "--method",
        help="local, packed, cascade, best, single, cot, staged, multi, best-guess, judgement, "
        "discussion or pag. Without --model it is local, and nothing leaves this machine.",
        rich_help_panel=_METHOD,
    ),
]
Models = Annotated[
    list[str] | None,
    Option(
        "--model",
        metavar="PROVIDER:NAME",
        help="openai, anthropic, together, deepseek or local, then the model's name; or the "
        "folder of a trained model. Repeat it for methods that use several.",
        rich_help_panel=_METHOD,
    ),
]
BaseUrl = Annotated[
    str | None,
    Option("--base-url", metavar="URL", help="The server to call.", rich_help_panel=_METHOD),
]
MethodKeys = Annotated[
    list[str] | None,
    Option(
        "--set",
        metavar="KEY=VALUE",
        help="Any setting of the method or its model, as in YAML: --set model.temperature=0.3",
        rich_help_panel=_METHOD,
    ),
]
TaxonomyName = Annotated[
    str | None,
    Option("--taxonomy", metavar="FILE", help="A taxonomy file, or evasion (default) or clarity."),
]
StorePath = Annotated[
    Path | None,
    Option("--store", metavar="PATH", help="The SQLite file that keeps runs and calls."),
]
NoStore = Annotated[bool, Option("--no-store", help="Keep nothing after this command ends.")]
Concurrency = Annotated[
    int | None, Option("--concurrency", min=1, help="Calls in flight.", rich_help_panel=_CALLS)
]
Timeout = Annotated[
    float | None, Option("--timeout", help="Seconds to wait for a reply.", rich_help_panel=_CALLS)
]
Attempts = Annotated[
    int | None, Option("--attempts", min=1, help="Tries for each call.", rich_help_panel=_CALLS)
]
MaxCost = Annotated[
    float | None,
    Option("--max-cost", metavar="USD", help="Stop before spending more.", rich_help_panel=_CALLS),
]
MaxTokensTotal = Annotated[
    int | None,
    Option("--max-tokens-total", help="Stop before using more tokens.", rich_help_panel=_CALLS),
]
DryRun = Annotated[
    bool,
    Option(
        "--dry-run",
        help="Show a real prompt and the expected calls, tokens and cost; call nothing.",
        rich_help_panel=_CALLS,
    ),
]
BatchDir = Annotated[
    Path | None,
    Option(
        "--batch-dir",
        metavar="DIR",
        help="Write requests-N.jsonl there and exit 3; go on once results-N.jsonl is beside it.",
        rich_help_panel=_CALLS,
    ),
]
Batch = Annotated[
    bool,
    Option("--batch", help="Use the provider's half-price batch API.", rich_help_panel=_CALLS),
]

_READING = "Reading"
Respondents = Annotated[
    list[str] | None,
    Option(
        "--respondent", metavar="NAME", help="Who answers. Repeatable.", rich_help_panel=_READING
    ),
]
Askers = Annotated[
    list[str] | None,
    Option("--asker", metavar="NAME", help="Who asks. Repeatable.", rich_help_panel=_READING),
]
Debates = Annotated[
    bool,
    Option("--debates", help="Also read a parliament's debates.", rich_help_panel=_READING),
]
SplitRows = Annotated[
    bool,
    Option("--split", help="Split each table row into sub-questions.", rich_help_panel=_READING),
]
Column = Annotated[
    str | None,
    Option(metavar="NAME", help="This column's name in your table.", rich_help_panel=_READING),
]


def parse_keys(assignments: list[str] | None) -> dict[str, Any]:
    """Read `--set KEY=VALUE` flags. Values are YAML, so numbers, booleans and lists work."""
    import yaml

    keys = {}
    for assignment in assignments or ():
        key, equals, value = assignment.partition("=")
        if not equals:
            raise InputError(f"--set {assignment}: write it as KEY=VALUE.")
        try:
            keys[key.strip()] = yaml.safe_load(value)
        except yaml.YAMLError:
            keys[key.strip()] = value
    return keys
