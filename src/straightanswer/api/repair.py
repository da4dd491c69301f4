"""Improving a prompt from its mistakes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from straightanswer.api import repair_files
from straightanswer.api.learning_jobs import calling, read_cases, settling
from straightanswer.learning.cases import Case, Note, cases_from, split
from straightanswer.learning.encoder.dataset import FEWEST_PER_LABEL
from straightanswer.learning.repair.config import RepairConfig, load_repair_config
from straightanswer.learning.repair.loop import Attempt, Loop
from straightanswer.methods.base import Context
from straightanswer.reading.sources import ignore
from straightanswer.runs.config import Overrides, blaming
from straightanswer.runs.job import Job
from straightanswer.store.database import Store
from straightanswer.store.results import save_results
from straightanswer.store.rounds import Round, save_round
from straightanswer.store.runs import name_model


@dataclass(frozen=True)
class Repaired:
    # The last prompt that was adopted.
    prompt: str
    rounds: Sequence[Attempt]
    folder: Path
    run_id: int | None


def repair(
    config: str | Path,
    out: str | Path | None = None,
    *,
    data: Sequence[str | Path] = (),
    model: str | None = None,
    base_url: str | None = None,
    settings: Mapping[str, Any] | None = None,
    check: bool = False,
    store: str | Path | bool | None = None,
    on_note: Note = ignore,
    **call_options: Any,
) -> Repaired:
    """Run a repair config, and write its prompts, rounds and scores to the folder `out`.

    The same call resumes it. With `check`, everything is read and checked, and nothing is called.
    """
    path = Path(config).expanduser()
    overrides = Overrides(data=data, model=model, base_url=base_url, settings=settings or {})
    chosen = load_repair_config(path, overrides)
    folder = Path(out or chosen.output or f"{path.stem}-repair").expanduser()
    repair_files.check_targets(folder, chosen)
    with blaming(str(path)):
        training, validation = _cases(chosen, on_note)
    given = {key: value for key, value in call_options.items() if value is not None}
    rounds: list[Attempt] = []

    if check:
        # As in a dry run, a server's address is not needed yet.
        given["dry_run"] = True

    with calling(store, chosen.call_keys | given, ignore if check else on_note) as job:
        with blaming(str(path)):
            planned = len(Loop(chosen, _context(job, chosen), training, validation).samples)
        if planned < chosen.iterations:
            on_note(f"The training items last for {planned} of {chosen.iterations} rounds.")
        if check:
            return Repaired(chosen.first_prompt, (), folder, None)
        run = job.run(
            "repair",
            chosen.labels,
            chosen.inputs,
            chosen.recorded,
            chosen.name,
            chosen.version,
            chosen.example_pool,
        )
        with run as context, settling(job):
            loop = Loop(chosen, context, training, validation)
            attempts = loop.attempts()
            while attempt := job.wait(anext(attempts, None)):
                rounds.append(attempt)
                if job.run_id:
                    name_model(job.store, job.run_id, loop.trials.model)
                    _save(job.store, job.run_id, rounds)
                    repair_files.write_rounds(folder, rounds, chosen)
                    on_note(repair_files.headline(attempt))
    if job.run_id:
        if len(rounds) <= planned:
            on_note(f"Stopped on a plateau: {chosen.patience} patches in a row were not kept.")
        repair_files.write_ending(folder, rounds, chosen, on_note)
    return Repaired(repair_files.in_force(rounds), rounds, folder, job.run_id)


def _context(job: Job, config: RepairConfig) -> Context:
    return replace(job.context(config.labels), note=ignore, example_pool=config.example_pool)


def _cases(config: RepairConfig, note: Note) -> tuple[list[Case], list[Case]]:
    taxonomy = config.labels
    cases = cases_from(config.items(note), taxonomy, note)
    named = read_cases(config.validation, taxonomy, note) if config.validation else None
    training, validation = split(cases, named, config.validation_size, config.seed)
    for role, part in (("training", training), ("validation", validation)):
        counts = {x: sum(x in case.gold.labels for case in part) for x in taxonomy.labels}
        if scarce := [f"{x} ({n})" for x, n in counts.items() if n < FEWEST_PER_LABEL]:
            note(f"Too few {role} examples to judge a patch by, of: {', '.join(scarce)}.")
    return training, validation


def _save(store: Store, run_id: int, rounds: Sequence[Attempt]) -> None:
    """Store the latest round, with the training items that it classified."""
    attempt = rounds[-1]
    first = sum(len(earlier.cases) for earlier in rounds[:-1])
    save_results(store, run_id, first, [case.item for case in attempt.cases], attempt.verdicts)
    diagnosis, patch = attempt.diagnosis, attempt.patch
    record = Round(
        number=attempt.number,
        initial_prompt=attempt.prompt,
        diagnose_request=diagnosis.request if diagnosis else None,
        diagnose_result=diagnosis.text if diagnosis else None,
        patch_request=patch.request if patch else None,
        patch_result=patch.reply if patch else None,
        revised_prompt=patch.prompt if patch else None,
        scores=repair_files.figures(attempt),
        kept=attempt.adopted,
        positions=tuple(range(first, first + len(attempt.cases))),
    )
    save_round(store, run_id, record)
