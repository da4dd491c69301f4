"""The `straightanswer` command. A command's module loads only when that command is used."""

import io
import os
import sys
from importlib import import_module

from straightanswer.core.errors import StraightAnswerError

COMMANDS = {
    "label": "Find each question in transcripts or tables, and say how it was answered.",
    "read": "Show the speakers, roles and exchanges found, without labelling.",
    "serve": "Start the review app on this machine.",
    "report": "Write a stored run as one HTML page.",
    "score": "Score predictions against gold labels.",
    "rates": "Give the share of each label by respondent, year or any column.",
    "audit": "Draw a random sample for blind coding.",
    "agreement": "Measure agreement among coders and the model.",
    "run": "Run experiments and sweeps from YAML.",
    "runs": "List, show, compare and delete stored runs.",
    "export": "Write a submission, a Neo4j graph or corrections.",
    "calibrate": "Fit a method's probabilities and decision rule to a labelled sample.",
    "mine": "Pick worked examples from labelled data.",
    "repair": "Improve a prompt from its mistakes.",
    "train": "Train a small encoder that labels without a key.",
    "finetune": "Fine-tune a chat model with LoRA.",
    "distil": "Teach a small chat model a teacher's reasons.",
}

USAGE = """\
Usage: straightanswer COMMAND [ARGS]...

Did they answer the question?

Commands:
{commands}

`straightanswer COMMAND --help` lists a command's options. `--version` prints the version.
Start with: straightanswer label FILE"""


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A quote must not end the command where the locale cannot spell it.
        sys.stdout.reconfigure(errors="replace")
    name = arguments[0] if arguments else ""
    if name not in COMMANDS:
        sys.exit(_without_command(name))
    try:
        app = import_module(f"{__name__}.{name}").app
        app.pretty_exceptions_enable = False
        app(arguments[1:], prog_name=f"straightanswer {name}")
    except StraightAnswerError as error:
        from straightanswer.app.cli.messages import say

        say(str(error))
        sys.exit(error.exit_status)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough; Python would complain again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)


def _without_command(given: str) -> int:
    if given == "--version":
        from importlib.metadata import version

        print(f"straightanswer {version('straightanswer')}")
        return 0
    commands = "\n".join(f"  {name:<11}{summary}" for name, summary in COMMANDS.items())
    usage = USAGE.format(commands=commands)
    if given in ("--help", "-h"):
        print(usage)
        return 0
    if given:
        from straightanswer.core.settings import suggest

        usage = f"No command {given!r}. {suggest(given, COMMANDS)}"
    print(usage, file=sys.stderr)
    return 2
