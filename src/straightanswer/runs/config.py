"""Run configs: a plan and its items, read from YAML."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from straightanswer.core.errors import InputError
from straightanswer.core.settings import kebab, parse_settings, read_yaml, suggest
from straightanswer.reading import hub
from straightanswer.runs.keys import Keys, change, gather_strategy, replace_models, spelled_out
from straightanswer.runs.matrix import Choice, combinations
from straightanswer.runs.plan import Plan
from straightanswer.runs.selection import Selection

SHORT_KEYS = ("model", "prompt", "rag", "matrix")


class RunConfig(Selection, Plan):
    @property
    def plan(self) -> Plan:
        """The keys that decide the labels, which are all that a run stores as its settings."""
        return Plan.model_construct(**{name: getattr(self, name) for name in Plan.model_fields})

    @property
    def title(self) -> str:
        return ":".join(filter(None, (self.name, self.version)))


@dataclass(frozen=True, kw_only=True)
class Overrides:
    """What flags change in every run of a config."""

    data: Sequence[str | Path] = ()
    limit: int | None = None
    model: str | None = None
    base_url: str | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)

    def apply(self, keys: Keys) -> None:
        if self.data:
            keys.pop("query", None)
            keys["data"] = [
                given if given.startswith(hub.PREFIX) else str(Path(given).expanduser().resolve())
                for given in map(str, self.data)
            ]
        if self.limit:
            keys["limit"] = self.limit
        replace_models(keys, self.model, self.base_url)
        change(keys, {key: _from_here(key, value) for key, value in self.settings.items()})


def _from_here(key: str, value: Any) -> Any:
    """A file named in a flag resolves from the working directory, as the shell completed it."""
    if not isinstance(value, str) or key.endswith(("name", "version")) or value.isalnum():
        return value
    # Path.exists raises on an inline prompt, as a name that is too long.
    return str(Path(value).resolve()) if os.path.exists(value) else value  # noqa: PTH110


def load_config(path: Path, overrides: Overrides | None = None) -> RunConfig:
    """Read a file that describes one run."""
    first, *others = load_configs(path, overrides)
    if others:
        raise InputError(
            f"{path}: matrix: it makes {len(others) + 1} runs. `straightanswer run` takes those."
        )
    return first


def load_configs(path: Path, overrides: Overrides | None = None) -> list[RunConfig]:
    """Read a file's runs: one, or one for each combination in its matrix."""
    given = read_yaml(path)
    with blaming(str(path)):
        if not isinstance(given, Mapping):
            raise InputError("expected keys and values, such as 'data:' and 'model:'.")
        written = {key: value for key, value in given.items() if key != "matrix"}
        matrix = given.get("matrix") or {}
        spelled_out(given)
        cells = combinations(matrix)

    runs: list[tuple[tuple[Choice, ...], Keys]] = []
    seen: dict[str, tuple[Choice, ...]] = {}
    for choices in cells:
        with blaming(_origin(path, choices)):
            keys = spelled_out(written)
            for choice in choices:
                change(keys, choice.changes)
            if (twin := seen.setdefault(repr(_gathered(keys)), choices)) is not choices:
                raise InputError(f"matrix: this run is the same as '{_titles(twin)}'.")
            (overrides or Overrides()).apply(keys)
            runs.append((choices, _gathered(keys)))
    return [
        parse_settings(RunConfig, _titled(keys, choices), _origin(path, choices), path.parent)
        for choices, keys in _distinct(runs)
    ]


@contextmanager
def blaming(origin: str) -> Iterator[None]:
    """Start the message of any mistake with the config that it is in."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{origin}: {error}") from None


def _gathered(written: Keys) -> Keys:
    known = [*map(kebab, RunConfig.model_fields), *SHORT_KEYS]
    for key in written:
        if key == "method":
            raise InputError("unknown key 'method'. Did you mean 'strategy'?")
        if key in ("iterations", "classification-prompt"):
            raise InputError(f"'{key}' is a key of a repair config, for `straightanswer repair`.")
        if key not in known:
            raise InputError(f"unknown key '{key}'. {suggest(key, known)}")
    keys: Keys = spelled_out(written)
    gather_strategy(keys)
    return keys


def _distinct(runs: list[tuple[tuple[Choice, ...], Keys]]) -> list[tuple[list[Choice], Keys]]:
    """Flags can make runs alike. Keep one of each, and drop the axes that no longer vary."""
    kept = {repr(keys): (choices, keys) for choices, keys in reversed(runs)}
    firsts = [run for run in runs if kept[repr(run[1])][0] is run[0]]
    axes = zip(*(choices for choices, _ in firsts), strict=True)
    varying = [len({c.title for c in axis}) > 1 or len(firsts) == len(runs) for axis in axes]
    return [
        ([choice for choice, varies in zip(choices, varying, strict=True) if varies], keys)
        for choices, keys in firsts
    ]


def _titled(keys: Keys, choices: Sequence[Choice]) -> Keys:
    unnamed = [choice for choice in choices if not {"name", "version"} & choice.changes.keys()]
    parts = [keys.get("version"), _titles(unnamed)]
    return keys | {"version": ", ".join(str(part) for part in parts if part)} if unnamed else keys


def _titles(choices: Sequence[Choice]) -> str:
    return ", ".join(choice.title for choice in choices)


def _origin(path: Path, choices: Sequence[Choice]) -> str:
    return f"{path} [{_titles(choices)}]" if choices else str(path)
