"""From a model's readings, or several methods' votes, to a verdict."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from straightanswer.core.decision import Calibration
from straightanswer.core.exchange import Exchange
from straightanswer.core.outcome import plain_word
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.core.verdict import Step, Verdict
from straightanswer.llm.chat import Reply
from straightanswer.methods.prompting.evidence import evidence_for
from straightanswer.methods.prompting.replies import Reading

_THRESHOLDS = Calibration()


def step_of(reply: Reply[Reading], **details: Any) -> Step:
    reading = reply.value
    stated = {"confidence": reading.level or reading.confidence, "explanation": reading.explanation}
    known: dict[str, Any] = {key: value for key, value in stated.items() if value is not None}
    return reply.step(reading.label, **known, **details)


def verdict_of(reading: Reading, exchange: Exchange, taxonomy: Taxonomy) -> Verdict:
    clarity, evasion = taxonomy.levels(reading.label)
    accuses = taxonomy.plain[reading.label] == taxonomy.unanswered
    bar = _THRESHOLDS.sure_unanswered if accuses else _THRESHOLDS.sure_word
    low = reading.confidence is not None and reading.confidence < bar
    # The stated number is for the label named, which only bounds a wider clarity label's.
    alone = list(taxonomy.parents.values()).count(clarity) == 1
    return Verdict(
        clarity=clarity,
        evasion=evasion,
        confidence=reading.confidence if alone else None,
        unsure=low or reading.level == "Low",
        evidence=evidence_for(reading.quote, reading.explanation, exchange.answer),
        explanation=reading.explanation,
    )


def ballots(verdicts: Sequence[Verdict]) -> list[str]:
    """Return each verdict's label at the finest level that all of them give."""
    fine = all(verdict.evasion for verdict in verdicts)
    return [str(verdict.evasion if fine else verdict.clarity) for verdict in verdicts]


def elect(verdicts: Sequence[Verdict], taxonomy: Taxonomy, winner: str | None = None) -> Verdict:
    """Return the verdict of the winner's first backer, with the doubt that the vote shows.

    Unless named, the winner is the commonest label, and the earliest on a tie.
    """
    if len(verdicts) == 1:
        return verdicts[0]
    votes = ballots(verdicts)
    ranked = [label for label, _ in Counter(votes).most_common()]
    winner = winner or ranked[0]
    backers = [verdict for verdict, vote in zip(verdicts, votes, strict=True) if vote == winner]
    chosen = next((verdict for verdict in backers if verdict.evidence), backers[0])
    agreeing = sum(
        verdict.clarity == chosen.clarity
        and plain_word(vote, taxonomy) == plain_word(winner, taxonomy)
        for verdict, vote in zip(verdicts, votes, strict=True)
    )
    return replace(
        chosen,
        evasion=chosen.evasion if all(verdict.evasion for verdict in verdicts) else None,
        probabilities=None,
        confidence=None,
        runner_up=next((label for label in ranked if label != winner), None),
        unsure=2 * agreeing <= len(votes) or all(verdict.unsure for verdict in backers),
        model=None,
    )
