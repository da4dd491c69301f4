"""A config's keys before they are checked: short forms, and changes laid over them."""

from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any

from straightanswer.core.errors import InputError
from straightanswer.core.settings import kebab
from straightanswer.methods.registry import settings_class
from straightanswer.runs.plan import default_llm_method, set_key

Keys = dict[str, Any]

MAX_VALUES = 100_000
# These describe one model on one server, and are wrong for any other.
_SERVER_KEYS = ("base-url", "input-price", "output-price", "context-tokens")
_PROMPTING_KEYS = ("prompt", "rag", "pattern", "response-format")
# Below these, keys are the user's own column names and labels.
_VERBATIM = ("filter", "taxonomy", "calibration")


def spelled_out(value: Any, key: str = "") -> Any:
    """Copy YAML, so that an alias shares nothing with its anchor, and expand the short forms."""
    values = count()

    def copy(value: Any, key: str, verbatim: bool) -> Any:
        if next(values) > MAX_VALUES:
            raise InputError(f"with its aliases expanded, it has over {MAX_VALUES:,} values.")
        if isinstance(value, list):
            return [copy(entry, key, verbatim) for entry in value]
        if isinstance(value, Mapping):
            verbatim = verbatim or key in _VERBATIM
            named = ((str(n) if verbatim else kebab(str(n)), entry) for n, entry in value.items())
            return {name: copy(entry, name.split(".")[-1], verbatim) for name, entry in named}
        if not isinstance(value, str) or verbatim:
            return value
        if _names_model(key) and ":" in value and value[1] != ":":
            provider, _, name = value.partition(":")
            return {"provider": provider.strip().lower(), "name": name.strip()}
        return {"type": value} if key in ("strategy", "llm") else value

    try:
        return copy(value, key, False)
    except RecursionError:
        raise InputError("an alias holds itself, or the keys nest too deeply.") from None


def change(keys: Keys, changes: Mapping[str, Any]) -> None:
    """Lay dotted keys over a config. `model` means the strategy's, if that is where it stands."""
    strategy = keys.get("strategy")
    has_own_model = isinstance(strategy, dict) and "model" in strategy and "model" not in keys
    moved = {"model": "strategy.model"} if has_own_model else {}
    if has_own_model and "prompt" not in keys:
        moved |= {name: f"strategy.model.{name}" for name in _PROMPTING_KEYS}
    settled = {}
    for dotted, value in _flat(spelled_out(changes)):
        first, dot, rest = dotted.partition(".")
        settled[moved.get(first, first) + dot + rest] = value
    for dotted, value in settled.items():
        *path, last = dotted.split(".")
        model: Any = keys
        for name in path:
            model = model.get(name) if isinstance(model, dict) else None
        if last == "provider" and isinstance(model, dict) and model.get(last, value) != value:
            _forget_server(model)
    for dotted, value in settled.items():
        set_key(keys, dotted, value)


def replace_models(keys: Keys, title: str | None, base_url: str | None) -> None:
    """Put one model, or one server, in place of every LLM's. Prompts and settings stay."""
    named = spelled_out(title or {}, "model")
    if not isinstance(named, dict):
        raise InputError(f"--model {title}: write it as PROVIDER:NAME.")
    models = [model for model in _models(keys) if "provider" in model]
    if named and not any(model is not keys.get("split-with") for model in models):
        keys["model"] = keys["model"] if isinstance(keys.get("model"), dict) else {}
        models.append(keys["model"])
    for model in models:
        if named:
            _forget_server(model)
        model |= named | ({"base-url": base_url} if base_url else {})


def gather_strategy(keys: Keys) -> None:
    """Move a top-level `model`, `prompt` and `rag` to their places in the strategy."""
    model = keys.pop("model", None) or {}
    prompting: Keys = {name: keys.pop(name) for name in ("prompt", "rag") if name in keys}
    strategy = keys.get("strategy") or {}
    if not (model or prompting) or not isinstance(strategy, dict):
        return
    keys["strategy"] = strategy
    if not isinstance(model, dict):
        strategy.setdefault("type", "local")
        strategy["folder"] = model
        model = {}
    prompting |= {name: model.pop(name) for name in _PROMPTING_KEYS if name in model}
    if not (model or prompting):
        return
    # A prompt of one's own is about one item, as `single` asks.
    strategy.setdefault("type", "single" if prompting else default_llm_method(keys.get("taxonomy")))
    try:
        kind = settings_class(kebab(str(strategy["type"]).lower()))
    except ValueError as error:
        raise InputError(f"strategy: {error}") from error
    slots = [kebab(name) for name in kind.model_keys]
    if model and not _fill(strategy, slots, model):
        raise InputError(f"model: the strategy '{strategy['type']}' has no place left for it.")
    classifying = [slot for slot in slots if slot in ("model", "models", "classification-model")]
    if prompting and not _fill(strategy, classifying, prompting):
        name = next(iter(prompting))
        raise InputError(f"{name}: put it under the model of '{strategy['type']}' that it is for.")


def _fill(strategy: Keys, slots: list[str], defaults: Keys) -> bool:
    """Give each model the defaults that it lacks, and return whether any took one."""
    used = False
    for slot in slots:
        found = strategy.setdefault(slot, [{}] if slot == "models" else {})
        for model in found if isinstance(found, list) else [found]:
            # A model with a provider of its own is another model, which shares nothing.
            is_other = "provider" in defaults and isinstance(model, dict) and "provider" in model
            if isinstance(model, dict) and "type" not in model and not is_other:
                used = used or bool(defaults.keys() - model.keys())
                model |= defaults | model
    return used


def _names_model(key: str) -> bool:
    return key in ("model", "models", "split-with") or (
        key.endswith("-model") and key != "embedding-model"
    )


def _models(value: Any, key: str = "") -> Iterator[Keys]:
    if isinstance(value, list):
        for entry in value:
            yield from _models(entry, key)
    elif isinstance(value, dict):
        if _names_model(key):
            yield value
        for name, entry in value.items():
            yield from _models(entry, name)


def _forget_server(model: Keys) -> None:
    for name in _SERVER_KEYS:
        model.pop(name, None)


def _flat(changes: Keys, above: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in changes.items():
        if value and isinstance(value, dict) and name not in _VERBATIM:
            yield from _flat(value, f"{above}{name}.")
        else:
            yield above + name, value
