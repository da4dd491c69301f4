"""Errors that a user can act on. Each carries the exit status that the CLI gives it."""

from importlib.util import find_spec


class StraightAnswerError(Exception):
    """The job stopped; the message says why and what to do next."""

    exit_status = 1


class InputError(StraightAnswerError):
    """A file, setting or flag is wrong. The message names the file, the place and the cause."""

    exit_status = 2


class BatchPending(StraightAnswerError):
    """Requests were written or submitted, and the job goes on once their results are there."""

    exit_status = 3


def require_extra(extra: str, *modules: str) -> None:
    """Fail with the install command unless the modules that an extra provides are present."""
    if missing := [module for module in modules if find_spec(module) is None]:
        raise InputError(
            f"This needs the '{extra}' extra ({', '.join(missing)} not installed). "
            f'In the straightanswer checkout, run: pip install ".[{extra}]"'
        )
