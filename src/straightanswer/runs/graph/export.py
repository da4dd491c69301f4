"""Stored runs as the provenance graph of Elbeltagui et al. (2026)."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any

from straightanswer.core.exchange import text_hash
from straightanswer.core.gold import Gold
from straightanswer.core.verdict import Verdict
from straightanswer.runs.comparison import GoldReader, scores_of
from straightanswer.runs.graph import setup
from straightanswer.runs.graph.connection import Graph
from straightanswer.runs.graph.items import ItemNodes
from straightanswer.runs.graph.writer import Node, Writer
from straightanswer.runs.selection import narrowing_of
from straightanswer.scoring.scores import LEVELS, Level, LevelScore
from straightanswer.store.calls import run_usage, total
from straightanswer.store.database import Store
from straightanswer.store.records import to_json
from straightanswer.store.results import stored_verdicts
from straightanswer.store.rounds import rounds_of
from straightanswer.store.runs import Run

RESULT = "ClassificationResult"
REPAIR = "PromptEnhancingProperties"


def export_run(graph: Graph, store: Store, run: Run, note: Callable[[str], None]) -> int:
    """Make the graph show this run as it is now, and return its number of results."""
    writer = Writer(graph)
    node = _add_run(writer, store, run)
    categories = setup.add_taxonomy(writer, node, run.taxonomy)
    rounds = _add_rounds(writer, node, store, run)
    writer.flush()

    stale = writer.keys_pointing_at(node, "GENERATED_BY")
    items, gold, count = ItemNodes(), GoldReader(run.taxonomy), 0
    for position, item, verdict in stored_verdicts(store, run.id):
        values = items.node(item)
        asked = writer.node("QA", values, values["key"])
        # A result whose item or label changed is a new node, so no old relationship can linger.
        key = text_hash(node.key, str(position), asked.key, verdict.label or "")
        stale.discard(key)
        values = {"row": position + 1} | _result_values(verdict, gold(dict(item.columns)))
        result = writer.node(RESULT, values, key)
        writer.link(asked, "HAS_CLASSIFICATION", result)
        writer.link(result, "GENERATED_BY", node)
        if verdict.label in categories:
            writer.link(result, "BELONGS_TO", categories[verdict.label])
        if position in rounds:
            writer.link(result, "BELONGS_TO_ITERATION", rounds[position])
        _add_paraphrases(writer, asked, verdict, run)
        writer.flush_when_full()
        count += 1
    # A repair's results come from many prompts, so its scores are on its rounds.
    if node.label != REPAIR:
        _add_evaluation(writer, node, scores_of(store, run, note).levels)
    writer.flush()
    writer.delete(RESULT, stale)
    return count


def _add_run(writer: Writer, store: Store, run: Run) -> Node:
    usage = total(run_usage(store, run.id).uncached.values())
    name = run.name or f"run {run.id}"
    values = setup.without_models(run.settings) | {
        "name": name,
        "version": run.version,
        "run": run.id,
        "method": run.method,
        "model": run.model,
        "inputs": run.inputs,
        "query": narrowing_of(run.inputs).get("query"),
        "status": run.status,
        "first_started_at": run.started,
        "finished_at": run.finished,
        "calls": usage.calls,
        "tokens": usage.tokens,
        "cost": usage.cost,
    }
    # Several people's stores can share one graph, and each counts its runs from 1.
    key = text_hash(str(run.id), run.started, name, to_json([run.inputs, run.settings]))
    if run.method == "repair":
        node = writer.node(REPAIR, values, key)
    else:
        node = writer.node("ClassificationProperties", values, key)
        writer.link(node, "IS_PART_OF", writer.node("Classification", {"name": name}))
    others = dict(run.settings)
    if strategy := others.pop("strategy", None):
        writer.link(node, "HAS_CLASSIFICATION_STRATEGY", setup.add_settings(writer, strategy))
    if splitter := others.pop("split-with", None):
        others["splitting-model"] = splitter
    setup.add_models(writer, node, others)
    return node


def _add_rounds(writer: Writer, node: Node, store: Store, run: Run) -> dict[int, Node]:
    """Add a repair's rounds, and return them by the positions of their results."""
    by_position: dict[int, Node] = {}
    for one in rounds_of(store, run.id):
        values = asdict(one)
        values |= {"iteration_number": values.pop("number"), "positions": None}
        values |= values.pop("scores")
        added = writer.node("PromptEnhancingIteration", values, f"{node.key}:{one.number}")
        writer.link(node, "HAS_ITERATION", added)
        by_position |= dict.fromkeys(one.positions, added)
    return by_position


def _result_values(verdict: Verdict, gold: Gold) -> dict[str, Any]:
    details = {step.name: step.details for step in verdict.steps}
    judge = details.get("judge", {})
    stated = (step.details.get("confidence") for step in reversed(verdict.steps))
    values = {
        "name": verdict.label,
        "status": verdict.status,
        "error": verdict.error,
        "explanation": verdict.explanation,
        "confidence": verdict.confidence,
        "stated_confidence": next((given for given in stated if given is not None), None),
        "route": next((step["route"] for step in details.values() if "route" in step), None),
        "judgement_explanation": judge.get("explanation"),
        "judgement_confidence": judge.get("confidence"),
    }
    for level in LEVELS:
        values[level] = given = getattr(verdict, level)
        if (accepted := getattr(gold, level)) and (given or verdict.status == "failed"):
            values |= {f"{level}_gold": accepted, f"{level}_correct": given in accepted}
    return values


def _add_paraphrases(writer: Writer, asked: Node, verdict: Verdict, run: Run) -> None:
    model = run.settings.get("strategy", {}).get("paraphrasing-model")
    for step in verdict.steps:
        for text in step.details.get("paraphrases", ()):
            key = text_hash(asked.key, step.model or "", text)
            paraphrase = writer.node("Paraphrase", {"question": text}, key)
            writer.link(asked, "HAS_PARAPHRASE", paraphrase)
            if model:
                author = Node("ModelProperties", setup.settings_key(model))
                writer.link(paraphrase, "PARAPHRASED_BY", author)


def _add_evaluation(writer: Writer, node: Node, levels: Mapping[Level, LevelScore]) -> None:
    if not levels:
        writer.delete("Evaluation", [node.key])
        return
    values: dict[str, Any] = {}
    for level, score in levels.items():
        labels = score.per_label.values()
        tp, wrong = sum(one.tp for one in labels), sum(one.fp + one.fn for one in labels)
        figures = {
            "accuracy": score.accuracy,
            "precision": sum(one.precision for one in labels) / len(labels),
            "recall": sum(one.recall for one in labels) / len(labels),
            "micro_f1": 2 * tp / (2 * tp + wrong),
            "macro_f1": score.macro_f1,
            "macro_f1_rounded": round(score.macro_f1, 2),
            "items": score.items,
        }
        prefix = "" if level == "clarity" else f"{level}_"
        values |= {prefix + name: figure for name, figure in figures.items()}
    writer.link(node, "HAS_EVALUATION", writer.node("Evaluation", values, node.key))
