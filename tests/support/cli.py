"""Running the command line in this process."""

from pathlib import Path

import straightanswer
from straightanswer.app.cli import main

SAMPLE = Path(straightanswer.__file__).with_name("samples") / "interview.txt"


def exit_status(*arguments):
    try:
        main([str(argument) for argument in arguments])
    except SystemExit as ending:
        return ending.code
    return 0
