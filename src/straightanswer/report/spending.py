"""Calls, tokens and cost, in words."""

from straightanswer.llm.budget import Estimate, Spending
from straightanswer.report.text import counted, printable
from straightanswer.store.calls import Usage


def describe_usage(usage: Usage) -> str:
    cost = "cost unknown" if usage.cost is None else f"${usage.cost:.4f}"
    tokens = f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out"
    return f"{counted(usage.calls, 'call')}, {tokens}, {cost}"


def describe_spending(spent: Spending) -> str | None:
    total = spent.total
    parts = [
        total.calls and f"Spent: {describe_usage(total)}.",
        total.estimated and f"The tokens of {counted(total.estimated, 'call')} are estimated.",
        spent.stored and f"The store answered {counted(spent.stored, 'call')} for free.",
    ]
    return " ".join(part for part in parts if part) or None


def describe_estimate(estimate: Estimate) -> str:
    """Return a dry run's report: its first prompt, then what it would take."""
    lines = ["The first prompt:", "", printable(estimate.prompt), ""] if estimate.prompt else []
    if len(estimate.by_stage) > 1:
        lines += [f"{stage}: {describe_usage(use)}" for stage, use in estimate.by_stage.items()]
    lines.append(f"Expected: {describe_usage(estimate.total)}.")
    if estimate.total.calls:
        lines.append(f"If every reply were as long as allowed: {describe_usage(estimate.at_most)}.")
    if estimate.stored:
        lines.append(f"The store already has {counted(estimate.stored, 'call')}.")
    return "\n".join(lines)
