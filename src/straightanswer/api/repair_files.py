"""What a repair leaves in its folder: prompts, each round's story, scores by round and a plot."""

import re
from collections.abc import Sequence
from difflib import unified_diff
from importlib.util import find_spec
from pathlib import Path

import yaml

from straightanswer.core.errors import InputError
from straightanswer.core.files import replacing
from straightanswer.core.result import Result
from straightanswer.learning.cases import Note
from straightanswer.learning.repair.config import RepairConfig
from straightanswer.learning.repair.loop import Attempt
from straightanswer.report.rows import write_rows
from straightanswer.report.table import Table
from straightanswer.report.text import one_line

PROMPT, BEST_PROMPT = "prompt.txt", "best-prompt.txt"
ROUNDS, LABELS, PLOT = "rounds.csv", "labels.csv", "rounds.png"
_ROUND_FILE = re.compile(r"round-\d+\.(md|txt|diff|jsonl)")


def check_targets(folder: Path, config: RepairConfig) -> None:
    """Refuse to write over what is not an earlier repair's."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: this is a file. Name a folder with -o.")
    if (taken := _own_files(folder)) and not (folder / ROUNDS).exists():
        raise InputError(f"{folder}: {taken[0].name} would be overwritten. Name another with -o.")
    for path in filter(None, (config.output_prompt, config.output_taxonomy)):
        if path.is_dir():
            raise InputError(f"{path}: this is a folder. Name a file to write.")


def in_force(rounds: Sequence[Attempt]) -> str:
    return next(attempt.candidate for attempt in reversed(rounds) if attempt.adopted)


def figures(attempt: Attempt) -> dict[str, float]:
    levels = attempt.scores.levels if attempt.scores else {}
    return {
        f"{level}_{name}": getattr(score, name)
        for level, score in levels.items()
        for name in ("macro_f1", "accuracy")
    }


def headline(attempt: Attempt) -> str:
    why = f" ({one_line(attempt.why)})" if attempt.why else ""
    return f"Round {attempt.number}: {attempt.outcome}{why}."


def rounds_table(rounds: Sequence[Attempt]) -> Table:
    names = list(figures(rounds[0]))
    rows = [
        (a.number, a.mistakes if a.cases else None, str(a.outcome), *map(figures(a).get, names))
        for a in rounds
    ]
    return Table(("round", "mistakes", "outcome", *names), rows, "Scores on the validation items")


def write_rounds(folder: Path, rounds: Sequence[Attempt], config: RepairConfig) -> None:
    """Bring the folder up to date with the latest round, so a stopped repair has its files."""
    attempt = rounds[-1]
    rounds_table(rounds).write(folder / ROUNDS)
    _labels_table(rounds).write(folder / LABELS)
    _write(folder / PROMPT, in_force(rounds))
    stem = folder / f"round-{attempt.number:02}"
    diff = "".join(
        unified_diff(_lines(attempt.prompt), _lines(attempt.candidate), "before", "after", n=1)
    )
    for suffix, text in (
        (".txt", attempt.candidate),
        (".diff", diff),
        (".md", _story(attempt, diff)),
    ):
        _write(stem.with_suffix(suffix), text)
    if config.save_temporary_results and attempt.cases:
        results = (
            Result.build(case.item, verdict, config.strategy.type, config.labels).to_row()
            for case, verdict in zip(attempt.cases, attempt.verdicts, strict=True)
        )
        write_rows(results, stem.with_suffix(".jsonl"))


def write_ending(folder: Path, rounds: Sequence[Attempt], config: RepairConfig, note: Note) -> None:
    # An earlier repair in this folder may have gone on for longer.
    for path in _own_files(folder):
        if _ROUND_FILE.fullmatch(path.name) and int(path.stem.split("-")[1]) >= len(rounds):
            path.unlink()
    deciding = f"{config.deciding_level}_macro_f1"
    adopted = (attempt for attempt in rounds if attempt.adopted)
    _write(folder / BEST_PROMPT, max(adopted, key=lambda a: figures(a)[deciding]).candidate)
    if copy := config.output_prompt:
        is_yaml = copy.suffix.lower() in (".yaml", ".yml")
        _write(copy, _yaml({"prompt": in_force(rounds)}) if is_yaml else in_force(rounds))
    if config.output_taxonomy:
        keys = config.labels.model_dump(mode="json", by_alias=True, exclude_defaults=True)
        _write(config.output_taxonomy, _yaml(keys))
    if find_spec("matplotlib"):
        _plot(rounds, folder / PLOT)
    else:
        note('For a plot of the rounds, run pip install ".[plots]" and repeat the command.')


def _own_files(folder: Path) -> list[Path]:
    named = (PROMPT, BEST_PROMPT, ROUNDS, LABELS, PLOT)
    return [p for p in sorted(folder.glob("*")) if p.name in named or _ROUND_FILE.fullmatch(p.name)]


def _labels_table(rounds: Sequence[Attempt]) -> Table:
    rows = [
        (attempt.number, level, label, each.precision, each.recall, each.f1, each.support)
        for attempt in rounds
        if attempt.scores
        for level, score in attempt.scores.levels.items()
        for label, each in score.per_label.items()
    ]
    return Table(("round", "level", "label", "precision", "recall", "f1", "support"), rows)


def _story(attempt: Attempt, diff: str) -> str:
    sections = {
        "Diagnosis": attempt.diagnosis and attempt.diagnosis.text,
        "Patch notes": attempt.patch and "\n".join(f"- {note}" for note in attempt.patch.notes),
        "Diff": diff,
    }
    parts = [f"# Round {attempt.number}: {attempt.outcome}", _as_code(attempt.why)]
    if attempt.cases:
        parts.append(f"Mistakes: {attempt.mistakes} of {len(attempt.cases)} training items.")
    parts += [f"## {title}\n\n{_as_code(text)}" for title, text in sections.items() if text]
    return "\n\n".join(filter(None, parts)) + "\n"


def _as_code(text: str) -> str:
    """Indented, a model's words stay text in any Markdown viewer."""
    return "\n".join(f"    {line}" for line in text.splitlines())


def _plot(rounds: Sequence[Attempt], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure((7, 3.8), layout="constrained")
    panel = figure.subplots()
    numbers = [attempt.number for attempt in rounds]
    for name in (name for name in figures(rounds[0]) if name.endswith("_f1")):
        held: list[float] = []
        for attempt in rounds:
            held.append(figures(attempt)[name] if attempt.adopted else held[-1])
        kept = [attempt.adopted for attempt in rounds]
        (line,) = panel.step(
            numbers, held, "o-", where="post", markevery=kept, label=name.split("_")[0]
        )
        tried = [(a.number, figures(a)[name]) for a in rounds if a.scores and not a.adopted]
        for number, value in tried:
            panel.plot(number, value, "o", color=line.get_color(), markerfacecolor="white")
    panel.set(xticks=numbers, xlabel="Round", ylabel="Macro-F1 on the validation items")
    panel.set_title("Lines follow the prompt in force. Hollow points were not kept.", size=10)
    panel.grid(axis="y", color="#dddddd")
    panel.spines[["top", "right"]].set_visible(False)
    figure.legend(frameon=False, loc="outside right center")
    with replacing(path) as partial:
        figure.savefig(partial, dpi=160)


def _lines(text: str) -> list[str]:
    return [f"{line}\n" for line in text.splitlines()]


def _yaml(keys: object) -> str:
    return yaml.safe_dump(keys, allow_unicode=True, sort_keys=False, width=100)


def _write(path: Path, text: str) -> None:
    with replacing(path) as partial:
        partial.write_text(text, encoding="utf-8")
