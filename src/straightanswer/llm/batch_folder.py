"""Batches as files: we write requests-N.jsonl, and the user puts results-N.jsonl beside it.

The folder is the whole state, so it works with any store, or with none.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import orjson

from straightanswer.core.errors import InputError
from straightanswer.core.files import read_text, replacing
from straightanswer.llm.batch_format import read_result, request_line
from straightanswer.llm.batches import Queued, Waiting, within_limits
from straightanswer.llm.calls import Cause, Fault, Response
from straightanswer.llm.providers import redact

# The lowest limits among the providers that take this format.
MAX_REQUESTS = 50_000
MAX_BYTES = 100_000_000
SHAPE_ERRORS = (LookupError, TypeError, ValueError, AttributeError)


class BatchFolder:
    def __init__(self, folder: Path) -> None:
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder}: --batch-dir needs a folder, and this is a file.")
        self._folder = folder

    async def outcome(self, request: Queued) -> Response | Fault | Waiting | None:
        if isinstance(self._outcomes, str):
            raise InputError(self._outcomes)
        found = self._outcomes.get(request.custom_id)
        if isinstance(found, Fault):
            return Fault(found.cause, redact(str(found), request.call.tariff.settings))
        return found

    async def submit(self, requests: list[Queued]) -> list[str]:
        names = []
        for lines in within_limits(map(request_line, requests), len, MAX_REQUESTS, MAX_BYTES):
            number = max([0, *self._files("requests"), *self._files("results")]) + 1
            names.append(f"requests-{number}.jsonl")
            with replacing(self._folder / names[-1]) as partial:
                partial.chmod(0o600)
                with partial.open("wb") as file:
                    file.writelines(lines)
        return names

    def describe(self, places: list[str]) -> str:
        requests = ", ".join(str(self._folder / name) for name in places)
        results = ", ".join(name.replace("requests", "results") for name in places)
        return (
            f"Waiting for the results of {requests}. "
            f"Save them in that folder as {results}, then run the same command again."
        )

    @cached_property
    def _outcomes(self) -> dict[str, Response | Fault | Waiting] | str:
        """Outcomes by custom id, or what is wrong with the files, which are read only once."""
        try:
            return self._read()
        except InputError as error:
            return str(error)

    def _read(self) -> dict[str, Response | Fault | Waiting]:
        outcomes: dict[str, Response | Fault | Waiting] = {}
        results = self._files("results")
        answered = {number: dict(_results(path)) for number, path in results.items()}
        all_answered = {custom_id for found in answered.values() for custom_id in found}
        for number, path in self._files("requests").items():
            asked = [str(line["custom_id"]) for _, line in _lines(path)]
            unanswered: Fault | Waiting = Waiting(path.name)
            # An empty results file is more likely a failed download than an answer.
            if answered.get(number):
                if all_answered.isdisjoint(asked):
                    raise InputError(
                        f"{results[number]}: none of its custom_id values is in {path.name}. "
                        "It holds the results of another batch."
                    )
                unanswered = Fault(Cause.SERVER, f"{results[number].name} has no result for it")
            outcomes |= dict.fromkeys(asked, unanswered)
        for found in answered.values():
            for custom_id, outcome in found.items():
                if not isinstance(outcomes.get(custom_id), Response):
                    outcomes[custom_id] = outcome
        return outcomes

    def _files(self, kind: str) -> dict[int, Path]:
        named = (
            (re.fullmatch(rf"{kind}-(\d+)\.jsonl", path.name, re.IGNORECASE), path)
            for path in self._folder.glob("*")
        )
        return dict(sorted((int(match[1]), path) for match, path in named if match))


def _results(path: Path) -> Iterator[tuple[str, Response | Fault]]:
    replied = set()
    for number, line in _lines(path):
        try:
            outcome = read_result(line)
        except SHAPE_ERRORS:
            raise InputError(
                f"{path}, line {number}: not a result in OpenAI's batch format, which has the "
                "reply at response.body.choices[0].message.content, or else an error."
            ) from None
        custom_id = str(line["custom_id"])
        if custom_id not in replied:
            yield custom_id, outcome
        if isinstance(outcome, Response):
            replied.add(custom_id)


def _lines(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except (UnicodeDecodeError, OSError):
        text = read_text(path)
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            fields = orjson.loads(line)
        except orjson.JSONDecodeError as error:
            raise InputError(
                f"{path}, line {number}: not valid JSON ({error.msg}). Download the file again, "
                "or remove the line to have its request asked again."
            ) from None
        if not isinstance(fields, dict) or "custom_id" not in fields:
            raise InputError(f"{path}, line {number}: expected an object with a custom_id.")
        yield number, fields
