"""Scores as tables."""

from straightanswer.report.table import Table
from straightanswer.report.text import counted
from straightanswer.scoring.bootstrap import MIN_INTERVIEWS, Interval
from straightanswer.scoring.scores import NO_LABEL, LevelScore, Scores


def score_tables(scores: Scores) -> list[Table]:
    """Return the headline figures, then each level's labels and confusion matrix."""
    tables = [_headline(scores)]
    for level, score in scores.levels.items():
        tables += [_per_label(level, score), _confusion(level, score)]
    return tables


def interval_text(interval: Interval | None) -> str | None:
    return interval and f"{interval[0]:.3f} to {interval[1]:.3f}"


def _headline(scores: Scores) -> Table:
    rows, notes = [], []
    for level, s in scores.levels.items():
        rows.append([level, s.macro_f1, interval_text(s.interval), s.accuracy, s.items, s.missing])
        if s.unanimous and s.split:
            notes.append(
                f"Errors on {level}: {s.unanimous.errors:,} of {s.unanimous.items:,} unanimous "
                f"items, {s.split.errors:,} of {s.split.items:,} where the annotators split."
            )
    interviews = max(score.interviews for score in scores.levels.values())
    notes.append(
        f"Intervals resample the {counted(interviews, 'interview')}."
        if interviews >= MIN_INTERVIEWS
        else f"No intervals: they need {MIN_INTERVIEWS} interviews or more."
    )
    notes.append("Failed or missing items count as wrong.")
    columns = ["level", "macro-F1", "95% interval", "accuracy", "items", "failed or missing"]
    return Table(columns, rows, notes=notes)


def _per_label(level: str, score: LevelScore) -> Table:
    rows = [
        [label, s.precision, s.recall, s.f1, s.tp, s.fp, s.fn]
        for label, s in score.per_label.items()
    ]
    columns = ["label", "precision", "recall", "F1", "TP", "FP", "FN"]
    return Table(columns, rows, f"{level.capitalize()} by label")


def _confusion(level: str, score: LevelScore) -> Table:
    shown = len(score.confusion) + bool(score.missing)
    numbers = [*(str(number) for number in range(1, len(score.confusion) + 1)), NO_LABEL]
    rows = [
        [f"{number} {label}", *list(counts.values())[:shown]]
        for number, (label, counts) in enumerate(score.confusion.items(), 1)
    ]
    title = f"{level.capitalize()} confusion: gold in rows, predicted in columns"
    return Table(["gold", *numbers[:shown]], rows, title)
