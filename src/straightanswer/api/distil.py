"""Teaching a small chat model a teacher's reasons."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from straightanswer.api.finetune import OnStep, checked_sets, chosen_recipe, require_training
from straightanswer.api.learning_jobs import calling, origin_of, settling, verdicts_for, writer_of
from straightanswer.api.result_rows import check_not_input
from straightanswer.core.errors import InputError, StraightAnswerError
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.learning.asking import each_or_failure
from straightanswer.learning.cases import Note
from straightanswer.learning.chat.fusing import fuse
from straightanswer.learning.chat.lessons import Lesson
from straightanswer.learning.encoder.dataset import FEWEST_PER_LABEL
from straightanswer.llm.chat import CallFailed
from straightanswer.local.causal import ChatManifest
from straightanswer.reading.sources import ignore
from straightanswer.report.rows import check_output, write_rows
from straightanswer.runs.plan import plan_from_flags

DATASET = "teacher-reasons.jsonl"


@dataclass(frozen=True)
class Distilled:
    dataset: Path
    # Training items; those where the teacher matched gold; those that also got a sound reason.
    items: int
    matched: int
    kept: int
    # None when no student was trained.
    manifest: ChatManifest | None


def distil(
    data: Any,
    out: str | Path,
    *,
    model: str,
    method: str | None = None,
    base_url: str | None = None,
    settings: Mapping[str, Any] | None = None,
    validation: str | Path | None = None,
    taxonomy: Any = None,
    recipe: str | Path | None = None,
    training: Mapping[str, Any] | None = None,
    dataset_only: bool = False,
    store: str | Path | bool | None = None,
    on_note: Note = ignore,
    on_step: OnStep = lambda step, steps, loss: None,
    **call_options: Any,
) -> Distilled:
    """Have the teacher `model` label and explain `data`, and train a student in the folder `out`.

    `method` and `settings` describe the teacher, which is `staged` if the taxonomy has a gate and
    `cot` if not. `recipe` and the keys in `training` describe the student, as for `finetune`.
    """
    folder, inputs, labels = Path(out).expanduser(), origin_of(data), Taxonomy.named(taxonomy)
    dataset = folder / DATASET
    check_output(dataset, (".jsonl",))
    check_not_input(dataset, *inputs)
    method = method or ("staged" if labels.gate else "cot")
    plan = plan_from_flags(method, model, base_url, settings, taxonomy=labels)
    if not (teacher := writer_of(plan)):
        raise InputError("The teacher has to be an LLM. Add --model PROVIDER:NAME.")
    chosen = chosen_recipe(recipe, training or {})
    cases, held = checked_sets(data, validation, labels, chosen, on_note)
    dry_run, student = call_options.get("dry_run"), None
    if not (dataset_only or dry_run):
        require_training()

        from straightanswer.learning.chat.student import Student

        student = Student(folder, chosen, labels, reasons=True)

    with calling(store, call_options, on_note) as job:
        pairs = zip(cases, verdicts_for(job, plan, cases, inputs), strict=True)
        # A dry run cannot know which items will match, and counts them all.
        matched = [(c.exchange, v) for c, v in pairs if dry_run or v.label in c.gold.labels]
        chat = job.llm.model(teacher)
        described = {"model": teacher.model_dump(by_alias=True, exclude_none=True)}
        with job.run("distil", labels, inputs, described), settling(job):
            fused = job.wait(each_or_failure(fuse(*pair, chat, labels) for pair in matched))
    lessons = [each for each in fused if isinstance(each, Lesson)]
    manifest = None
    if not dry_run:
        _report(len(cases), fused, labels, on_note)
        write_rows((lesson.to_row(labels) for lesson in lessons), dataset)
        manifest = student.learn(lessons, held, on_note, on_step) if student else None
    return Distilled(dataset, len(cases), len(matched), len(lessons), manifest)


def _report(
    items: int, fused: Sequence[Lesson | CallFailed], taxonomy: Taxonomy, note: Note
) -> None:
    taught = [each.label for each in fused if isinstance(each, Lesson)]
    note(f"The teacher matched gold on {len(fused):,} of {items:,} items.")
    if failures := [each for each in fused if isinstance(each, CallFailed)]:
        note(f"Left out {len(failures):,} that got no sound reason. The first: {failures[0]}.")
    if not taught:
        raise StraightAnswerError("Nothing is left to learn from. Try a stronger teacher.")
    counts = {label: taught.count(label) for label in taxonomy.labels}
    if scarce := [f"{label} ({n})" for label, n in counts.items() if n < FEWEST_PER_LABEL]:
        note(
            f"Too few examples are left of: {', '.join(scarce)}. The student may never give these."
        )
