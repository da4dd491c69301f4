"""Agreement among coders, as figures and as tables."""

from dataclasses import asdict, dataclass
from typing import Any

from straightanswer.report.table import Table

_DISAGREEMENTS_SHOWN = 8


@dataclass(frozen=True, slots=True)
class Pair:
    first: str
    second: str
    items: int
    agreement: float | None
    kappa: float | None


@dataclass(frozen=True, slots=True)
class Disagreement:
    labels: tuple[str, str]
    items: int
    share: float


@dataclass(frozen=True, slots=True)
class Agreement:
    """Figures on the items that two or more of `among` labelled.

    `among` is the people, unless only one coded each item; then the model is one of them.
    """

    level: str
    among: tuple[str, ...]
    items: int
    alpha: float | None
    alpha_with_model: float | None
    unanimous: float | None
    pairs: list[Pair]
    # Coder -> label -> share of that coder's items.
    distributions: dict[str, dict[str, float]]
    disagreements: list[Disagreement]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def tables(self) -> list[Table]:
        figures = {
            "Krippendorff's alpha": self.alpha,
            "Krippendorff's alpha, with the model": self.alpha_with_model,
            "share of unanimous items": self.unanimous,
        }
        labels = next(iter(self.distributions.values()))
        shares = self.distributions.values()
        return [
            Table(
                ["measure", "value"],
                [[name, value] for name, value in figures.items() if value is not None],
                f"Agreement on {self.level}: {self.items:,} items, among {', '.join(self.among)}",
            ),
            Table(
                ["coder", "and", "items", "agreement", "Cohen's kappa"],
                [[p.first, p.second, p.items, p.agreement, p.kappa] for p in self.pairs],
                "Pairs",
            ),
            Table(
                ["label", *self.distributions],
                [[label, *(of_coder[label] for of_coder in shares)] for label in labels],
                "Label distributions",
            ),
            Table(
                ["label", "against", "items", "share"],
                [[*d.labels, d.items, d.share] for d in self.disagreements[:_DISAGREEMENTS_SHOWN]],
                "Commonest disagreements",
            ),
        ]

    def __str__(self) -> str:
        return "\n".join(table.render("terminal") for table in self.tables())

    def _repr_markdown_(self) -> str:
        return "\n".join(table.render("markdown") for table in self.tables())
