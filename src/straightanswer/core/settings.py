"""Checked settings, read from YAML or built from flags, with errors that say how to fix them."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

import yaml
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    ValidationError,
    ValidationInfo,
    model_validator,
)
from pydantic_core import ErrorDetails

from straightanswer.core.errors import InputError

SettingsT = TypeVar("SettingsT", bound=BaseModel)


def kebab(name: str) -> str:
    return name.replace("_", "-")


class Settings(BaseModel):
    """Frozen settings. Keys are written `max-tokens` in YAML and `max_tokens` in Python."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        alias_generator=kebab,
        validate_by_name=True,
        coerce_numbers_to_str=True,
        protected_namespaces=(),
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        if isinstance(given, Mapping):
            known = [kebab(name) for name in cls.model_fields]
            for key in given:
                if kebab(str(key)) not in known:
                    raise ValueError(f"unknown key '{key}'. {suggest(str(key), known)}")
        return given

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read a YAML file. Paths in it resolve from its folder."""
        return parse_settings(cls, read_yaml(path), str(path), path.parent)

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Self:
        """Check flags or keyword arguments, of which None means "not given"."""
        given = {name: value for name, value in options.items() if value is not None}
        return parse_settings(cls, given, "options")


def resolve_path(path: Path, info: ValidationInfo) -> Path:
    """Resolve a path from the folder of the file being parsed, if there is one."""
    folder: Path = (info.context or {}).get("folder") or Path()
    return (folder / path.expanduser()).resolve()


ConfigPath = Annotated[Path, AfterValidator(resolve_path)]


def suggest(given: str, choices: Iterable[str]) -> str:
    """Name the nearest valid choice, or all of them when none is near."""
    by_lower_case = {choice.lower(): choice for choice in choices}
    if nearest := get_close_matches(given.lower(), by_lower_case, n=1):
        return f"Did you mean '{by_lower_case[nearest[0]]}'?"
    return f"Choose from: {', '.join(by_lower_case.values())}."


def read_yaml(path: Path) -> Any:
    from straightanswer.core.files import read_text

    try:
        return yaml.load(read_text(path), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except yaml.MarkedYAMLError as error:
        place = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        # An unquoted password that starts with ! or * is read as a tag or alias, and quoted back.
        cause = re.sub(
            r"((?:tag|alias) )'.*", r"\1here; put the value in quotes", error.problem or ""
        )
        raise InputError(f"{path}{place}: not valid YAML: {cause}.") from None
    except yaml.YAMLError as error:
        raise InputError(f"{path}: not valid YAML: {error}.") from error


def parse_settings(
    kind: type[SettingsT], given: Any, origin: str, folder: Path | None = None
) -> SettingsT:
    """Check settings, and on a mistake name their origin, the key and the cause."""
    try:
        return kind.model_validate(given, context={"folder": folder})
    except ValidationError as error:
        problems = (f"{origin}: {_describe(problem)}" for problem in error.errors())
        # The chained error would repeat the input, which may hold a password.
        raise InputError("\n".join(problems)) from None


def _describe(problem: ErrorDetails) -> str:
    key = ".".join(str(part) for part in problem["loc"])
    cause = problem["msg"].removeprefix("Value error, ")
    if problem["type"] in ("literal_error", "enum"):
        choices = problem["ctx"]["expected"].split("'")[1::2]
        cause = f"'{problem['input']}' is not valid. {suggest(str(problem['input']), choices)}"
    elif problem["type"] == "model_type":
        cause = "expected keys and values"
    return f"{key}: {cause}" if key else cause
