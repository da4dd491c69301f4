"""The JSON schema of a run config, for editors."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from straightanswer.core.settings import Settings
from straightanswer.methods.prompting.settings import PromptedModel
from straightanswer.methods.registry import METHODS, settings_class
from straightanswer.runs.config import RunConfig

_TEXT = {"type": "string"}


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def run_config_schema() -> dict[str, Any]:
    """Describe the checked settings, widened by the short forms that a file may use."""
    methods = {name: settings_class(name) for name in METHODS}
    models: list[type[Settings]] = [RunConfig, PromptedModel, *methods.values()]
    _, schema = models_json_schema(
        [(model, "validation") for model in models], schema_generator=_Untitled
    )
    kinds = schema["$defs"]
    for kind in kinds.values():
        # Docstrings there are written for programmers.
        kind.pop("description", None)
    # A matrix or a top-level `model` can supply any of these keys, so none is required here.
    for name, method in methods.items():
        kinds[method.__name__].pop("required", None)
        kinds[method.__name__]["properties"]["type"] = {"const": name}
    # A cascade passes on its LLM method's keys, and that is `packed` unless named.
    cascade = kinds["CascadeSettings"]
    cascade["properties"] = kinds["PackedSettings"]["properties"] | cascade["properties"]
    kinds["MethodSettings"] = {
        "anyOf": [{"enum": list(METHODS)}, *(_ref(kind.__name__) for kind in methods.values())]
    }
    for name in ("ModelSettings", "PromptedModel"):
        kinds[name].pop("required")
    for name in ("ModelSettings", "PromptedModel", "Taxonomy", "Credentials"):
        kinds[name] = {"anyOf": [_TEXT, kinds[name]]}

    config: dict[str, Any] = kinds.pop("RunConfig")
    keys = config["properties"]
    variants = {"type": "object", "additionalProperties": {"type": ["object", "null"]}}
    keys |= {
        "data": {"anyOf": [_TEXT, keys["data"]]},
        "version": {"type": ["string", "number"]},
        "model": _ref("PromptedModel"),
        "prompt": _TEXT,
        "rag": _ref("RagSettings"),
        "matrix": {
            "type": "object",
            "additionalProperties": {"anyOf": [{"type": "array"}, variants]},
        },
    }
    dialect = {"$schema": GenerateJsonSchema.schema_dialect}
    return dialect | config | {"title": "straightanswer run config", "$defs": kinds}


def _ref(name: str) -> dict[str, str]:
    return {"$ref": f"#/$defs/{name}"}
