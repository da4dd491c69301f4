"""Where a run's items went and what each stage cost, from the steps in its verdicts."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from straightanswer.core.gold import Gold
from straightanswer.core.verdict import Verdict


@dataclass
class RouteCount:
    items: int = 0
    # Items with a gold label, and those of them that failed or match no annotator.
    scored: int = 0
    errors: int = 0

    @property
    def error_rate(self) -> float | None:
        return self.errors / self.scored if self.scored else None


@dataclass
class StageCount:
    items: int = 0
    input_tokens: float = 0
    output_tokens: float = 0
    keys: set[str] = field(default_factory=set, repr=False)

    @property
    def calls(self) -> int:
        return len(self.keys)


@dataclass
class Breakdown:
    """Counts by route and by stage. Only a method with a gate has routes."""

    items: int = 0
    routes: dict[str, RouteCount] = field(default_factory=lambda: defaultdict(RouteCount))
    stages: dict[str, StageCount] = field(default_factory=lambda: defaultdict(StageCount))

    def add(self, verdict: Verdict, gold: Gold | None = None) -> None:
        self.items += 1
        calls = [step for step in verdict.steps if step.call]
        for name in dict.fromkeys(step.name for step in calls):
            self.stages[name].items += 1
        for step in calls:
            stage = self.stages[step.name]
            stage.keys.add(str(step.call))
            stage.input_tokens += step.input_tokens
            stage.output_tokens += step.output_tokens
        if taken := next(filter(None, (step.details.get("route") for step in verdict.steps)), None):
            route = self.routes[taken]
            route.items += 1
            if gold and gold.labels and verdict.status != "pending":
                route.scored += 1
                given = verdict.evasion if gold.evasion else verdict.clarity
                route.errors += given not in gold.labels

    def route_rows(self) -> list[dict[str, object]]:
        return [
            {
                "route": name,
                "items": route.items,
                "share": route.items / self.items,
                "errors": route.errors if route.scored else None,
                "error_rate": route.error_rate,
            }
            for name, route in sorted(self.routes.items())
        ]

    def stage_rows(self) -> list[dict[str, object]]:
        """Return a row for each stage, then their sum. Tokens are per item that the row covers."""
        stages = self.stages.values()
        total = StageCount(
            self.items,
            sum(stage.input_tokens for stage in stages),
            sum(stage.output_tokens for stage in stages),
            {key for stage in stages for key in stage.keys},
        )
        return [
            {
                "stage": name,
                "calls": stage.calls,
                "share": stage.items / self.items,
                "input_per_item": round(stage.input_tokens / stage.items),
                "output_per_item": round(stage.output_tokens / stage.items),
            }
            for name, stage in ([*self.stages.items(), ("all", total)] if stages else [])
        ]


def breakdown(judged: Iterable[tuple[Verdict, Gold | None]]) -> Breakdown:
    counts = Breakdown()
    for verdict, gold in judged:
        counts.add(verdict, gold)
    return counts
