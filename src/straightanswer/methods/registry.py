"""Methods by name. A method's module loads only when it is asked for."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Annotated, Any

from pydantic import BeforeValidator, SerializeAsAny, ValidationInfo

from straightanswer.core.settings import suggest
from straightanswer.llm.settings import ModelSettings
from straightanswer.methods.base import MethodSettings

METHODS = {
    "local": "local:LocalSettings",
    "single": "single:SingleSettings",
    "cot": "cot:CotSettings",
    "staged": "staged:StagedSettings",
    "packed": "packed:PackedSettings",
    "cascade": "cascade:CascadeSettings",
    "best": "best:BestSettings",
    "multi": "multi:MultiSettings",
    "best-guess": "best_guess:BestGuessSettings",
    "judgement": "judgement:JudgementSettings",
    "discussion": "discussion:DiscussionSettings",
    "pag": "pag:PagSettings",
}


def settings_class(name: str) -> type[MethodSettings]:
    if name not in METHODS:
        raise ValueError(f"unknown method '{name}'. {suggest(name, METHODS)}")
    module, attribute = METHODS[name].split(":")
    kind: type[MethodSettings] = getattr(import_module(f"{__package__}.{module}"), attribute)
    return kind


def _by_type(given: Any, info: ValidationInfo) -> Any:
    if not isinstance(given, Mapping):
        return given
    if "type" not in given:
        raise ValueError(f"the key 'type' is missing. Choose from: {', '.join(METHODS)}.")
    name = str(given["type"]).lower().replace("_", "-")
    return settings_class(name).model_validate({**given, "type": name}, context=info.context)


AnyMethod = Annotated[SerializeAsAny[MethodSettings], BeforeValidator(_by_type)]
"""A settings field that holds any method, chosen by its `type` key."""


def models_in(settings: Any) -> Iterator[ModelSettings]:
    """Yield every LLM that a method's settings name, however deep."""
    if isinstance(settings, ModelSettings):
        yield settings
    elif isinstance(settings, MethodSettings | tuple):
        for value in settings if isinstance(settings, tuple) else dict(settings).values():
            yield from models_in(value)
