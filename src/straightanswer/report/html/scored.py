"""The part of a report that compares the model's own labels with gold."""

from functools import cached_property

from straightanswer.core.errors import InputError
from straightanswer.core.gold import Gold, gold_of
from straightanswer.core.result import Result
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.core.verdict import Verdict
from straightanswer.report.html.transcript import Finding
from straightanswer.scoring.scores import Level, LevelScore, score_verdicts

MOST_ERRORS_LISTED = 200


class Scored:
    def __init__(self, taxonomy: Taxonomy) -> None:
        self.taxonomy = taxonomy
        self.errors: list[Finding] = []
        self.error_count = 0
        # Why the gold could not be read. It costs the scores, and not the rest of the report.
        self.problem: str | None = None
        self._verdicts: list[Verdict] = []
        self._golds: list[Gold] = []
        self._interviews: list[str | None] = []

    def gold_of(self, result: Result) -> Gold | None:
        try:
            gold = gold_of(result.item, self.taxonomy) if result.item.columns else None
        except InputError as error:
            self.problem = self.problem or str(error)
            return None
        return gold if gold and gold.labels else None

    def add(self, finding: Finding) -> None:
        if not finding.gold:
            return
        verdict = finding.result.verdict
        self._verdicts.append(Verdict(clarity=verdict.clarity, evasion=verdict.evasion))
        self._golds.append(finding.gold)
        self._interviews.append(finding.result.interview)
        if finding.wrong:
            self.error_count += 1
            if self.error_count <= MOST_ERRORS_LISTED:
                self.errors.append(finding)

    @cached_property
    def levels(self) -> dict[Level, LevelScore]:
        if self.problem or not self._golds:
            return {}
        return score_verdicts(self._verdicts, self._golds, self._interviews, self.taxonomy).levels
