"""Messages and progress, which go to standard error."""

import sys


def say(message: str) -> None:
    print(message, file=sys.stderr)
