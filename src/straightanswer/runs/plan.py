"""How to label: the one object that flags, Python arguments and YAML all build."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import BeforeValidator, Field, ValidationInfo

from straightanswer.core.errors import InputError
from straightanswer.core.settings import Settings, kebab, parse_settings, resolve_path, suggest
from straightanswer.core.taxonomy import Taxonomy, bundled_names
from straightanswer.llm.settings import ModelSettings, Provider
from straightanswer.methods.base import MethodSettings
from straightanswer.methods.registry import AnyMethod, settings_class

CleaningStep = Literal["spelling", "spacing", "names", "fillers", "punctuation"]


def _taxonomy_by_name(given: Any, info: ValidationInfo) -> Any:
    if not isinstance(given, str | Path):
        return given
    if given in bundled_names():
        return Taxonomy.named(given)
    if not (path := resolve_path(Path(given), info)).is_file():
        raise ValueError(f"there is no file {path}. {suggest(str(given), bundled_names())}")
    return Taxonomy.load(path)


class Plan(Settings):
    name: str | None = None
    version: str | None = None
    # A bundled name, a path or the taxonomy itself. Without one, the method's own applies.
    taxonomy: Annotated[Taxonomy | None, BeforeValidator(_taxonomy_by_name)] = None
    strategy: AnyMethod = Field(default={"type": "local"}, validate_default=True)
    clean: tuple[CleaningStep, ...] = ()
    split_with: ModelSettings | None = None

    @property
    def labels(self) -> Taxonomy:
        """The taxonomy that the run uses."""
        return self.taxonomy or self.strategy.own_taxonomy()


def default_llm_method(taxonomy: Any) -> str:
    """Name the method for an LLM. A cascade measures best, but needs the bundled model's labels."""
    return "cascade" if taxonomy in (None, "evasion", Taxonomy.default()) else "packed"


def plan_from_flags(
    method: str | None = None,
    model: str | Path | Sequence[str | Path] | None = None,
    base_url: str | None = None,
    settings: Mapping[str, Any] | None = None,
    split_with: str | None = None,
    base: Plan | None = None,
    **plan_keys: Any,
) -> Plan:
    """Build a plan as the `label` flags describe it, on top of a config file's plan if given.

    `settings` holds the method's keys as YAML would; dots reach into them: `model.temperature`.
    """
    names = [model] if isinstance(model, str | Path) else list(model or ())
    models = [_model_from(str(name), base_url) for name in names]
    if base_url and not (models or split_with or base):
        raise InputError("--base-url needs a model to ask for. Add --model local:NAME.")
    if base and not method:
        strategy = keys_of(base.strategy)
    else:
        remote = any(isinstance(entry, dict) for entry in models)
        for_llm = default_llm_method(plan_keys.get("taxonomy"))
        strategy = {"type": method or (for_llm if remote else "local")}
    try:
        kind = settings_class(strategy["type"].lower().replace("_", "-"))
    except ValueError as error:
        raise InputError(f"--method: {error}") from error
    _assign_models(strategy, kind, models)
    for key, value in (settings or {}).items():
        # `model.temperature` reaches each of a method's models, whatever their keys are called.
        first, dot, rest = key.partition(".")
        for name in kind.model_keys if first == "model" and kind.model_keys else [first]:
            set_key(strategy, f"{name}{dot}{rest}", value)
    if strategy["type"] != "local" and len(strategy) == 1:
        raise InputError(f"The method '{method}' needs an LLM. Add --model PROVIDER:NAME.")

    keys = {name: getattr(base, name) for name in Plan.model_fields} if base else {}
    keys |= {key: value for key, value in plan_keys.items() if value}
    if split_with:
        keys["split_with"] = _model_from(split_with, base_url)
    return parse_settings(Plan, keys | {"strategy": strategy}, "settings")


def keys_of(value: Any) -> Any:
    """Return the keys that were set, as YAML would. A dump would drop a server's password."""
    if isinstance(value, tuple):
        return [keys_of(entry) for entry in value]
    if not isinstance(value, Settings):
        return value
    names = value.model_fields_set | ({"type"} if isinstance(value, MethodSettings) else set())
    return {kebab(name): keys_of(getattr(value, name)) for name in names}


def set_key(keys: dict[str, Any], dotted: str, value: Any) -> None:
    """Set `a.b.c` in nested settings, merging into a mapping that is already there."""
    first, _, rest = dotted.partition(".")
    first = kebab(first)
    inner = {rest: value} if rest else value
    if isinstance(inner, Mapping) and (rest or isinstance(keys.get(first), dict)):
        targets = keys.setdefault(first, {})
        for target in targets if isinstance(targets, list | tuple) else [targets]:
            if not isinstance(target, dict):
                raise InputError(f"settings: '{first}' has no keys under it to set.")
            for key, item in inner.items():
                set_key(target, key, item)
    else:
        keys[first] = value


def _model_from(name: str, base_url: str | None) -> dict[str, Any] | Path:
    provider, _, model = name.partition(":")
    if provider.lower() in get_args(Provider) and model:
        keys = {"provider": provider.lower(), "name": model}
        return keys | {"base-url": base_url} if base_url else keys
    if Path(name).expanduser().is_dir():
        return Path(name)
    raise InputError(
        f"--model {name}: this is not a model folder, and does not start with a provider, as in "
        f"openai:NAME. {suggest(provider, get_args(Provider))}"
    )


def _assign_models(
    strategy: dict[str, Any], kind: type[MethodSettings], models: list[dict[str, Any] | Path]
) -> None:
    remote = [model for model in models if isinstance(model, dict)]
    folders = [model for model in models if isinstance(model, Path)]
    keys = [kebab(key) for key in kind.model_keys]
    name = strategy["type"]
    if len(folders) > ("folder" in kind.model_fields):
        raise InputError(f"The method '{name}' cannot use the model folder {folders[-1]}.")
    if folders:
        strategy["folder"] = folders[0]
    if not remote:
        return
    if keys == ["models"]:
        strategy["models"] = remote
    elif len(remote) > len(keys):
        raise InputError(f"Too many LLMs are named with --model: '{name}' takes {len(keys)}.")
    else:
        for index, key in enumerate(keys):
            model = remote[min(index, len(remote) - 1)]
            # A config's server belongs to its own model, not to the one that replaces it.
            strategy.get(key, {}).pop("base-url", None)
            set_key(strategy, key, dict(model))
