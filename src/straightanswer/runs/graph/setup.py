"""A run's taxonomy, strategy and models as nodes."""

from collections.abc import Mapping
from typing import Any

from straightanswer.core.exchange import text_hash
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.runs.graph.writer import Node, Writer
from straightanswer.store.records import to_json

_MODEL_PARTS = {"rag": "Rag", "pattern": "Pattern"}


def add_taxonomy(writer: Writer, owner: Node, taxonomy: Taxonomy) -> dict[str, Node]:
    """Add the taxonomy, and return its categories by label."""
    key = text_hash(taxonomy.model_dump_json())
    node = writer.node("Taxonomy", taxonomy.model_dump(exclude={"mapping", "categories"}), key)
    writer.link(owner, "HAS_TAXONOMY", node)
    if taxonomy.mapping:
        mapping = writer.node("Mapping", taxonomy.mapping.model_dump(exclude={"aliases"}), key)
        writer.link(node, "HAS_MAPPING", mapping)
    categories = {}
    for category in taxonomy.categories:
        values = category.model_dump(exclude={"examples"})
        added = categories[category.name] = writer.node(
            "Category", values, f"{key}:{category.name}"
        )
        writer.link(node, "HAS_CATEGORY", added)
        for example in category.examples:
            writer.link(added, "HAS_EXAMPLE", writer.node("TaxonomyExample", example.model_dump()))
    return categories


def add_settings(writer: Writer, settings: Mapping[str, Any]) -> Node:
    """Add a strategy or a model, with the models and settings under it."""
    if "type" not in settings:
        own = {name: value for name, value in settings.items() if name not in _MODEL_PARTS}
        node = writer.node("ModelProperties", own, settings_key(settings))
        for name, part in _MODEL_PARTS.items():
            if name in settings:
                added = writer.node(f"{part}Properties", settings[name])
                writer.link(node, f"HAS_{part.upper()}_PROPERTIES", added)
        return node
    kind = (
        "PAG"
        if settings["type"] == "pag"
        else "".join(filter(str.isalpha, settings["type"].title()))
    )
    node = writer.node(f"{kind}Strategy", without_models(settings), settings_key(settings))
    add_models(writer, node, settings)
    return node


def add_models(writer: Writer, owner: Node, settings: Mapping[str, Any]) -> None:
    for name, value in settings.items():
        role = name.removesuffix("-model") if name.endswith("-model") else "classification"
        for model in _models_in(value):
            kind = "".join(filter(str.isalpha, role.upper()))
            writer.link(owner, f"HAS_{kind}_MODEL", add_settings(writer, model))


def without_models(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if not _models_in(value)}


def settings_key(settings: Mapping[str, Any]) -> str:
    return text_hash(to_json(settings))


def _models_in(value: Any) -> list[Mapping[str, Any]]:
    entries = value if isinstance(value, list) else [value]
    return [e for e in entries if isinstance(e, Mapping) and ("provider" in e or "type" in e)]
