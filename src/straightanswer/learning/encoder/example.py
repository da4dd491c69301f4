"""One thing to learn from."""

from dataclasses import dataclass, field

from straightanswer.core.exchange import Exchange, Span
from straightanswer.core.gold import Gold
from straightanswer.core.taxonomy import Taxonomy


@dataclass(frozen=True, slots=True)
class Example:
    interview: str
    sub_question: str
    question: str
    answer: str
    # A probability for each of the taxonomy's labels, in their order.
    target: tuple[float, ...]
    evidence: Span | None = None
    # The labeller looked for a deciding sentence and found none, as opposed to not looking.
    nothing_bears: bool = False
    # The labels that people gave, if any did.
    gold: Gold = field(default_factory=Gold)
    corrected: bool = False

    @property
    def exchange(self) -> Exchange:
        return Exchange.of(self.question, self.answer, self.sub_question)

    def reference(self, taxonomy: Taxonomy) -> Gold:
        """Return what to score against: people's labels, else the most probable one."""
        if self.gold.labels:
            return self.gold
        clarity, evasion = taxonomy.levels(taxonomy.labels[self.target.index(max(self.target))])
        return Gold((clarity,), (evasion,) if evasion else ())

    def is_evidence(self, span: Span) -> bool:
        if self.evidence is None:
            return False
        return span[0] < self.evidence[1] and self.evidence[0] < span[1]
