"""One training run, from checked examples to a finished model folder."""

import math
import shutil
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from straightanswer.core.errors import InputError, StraightAnswerError
from straightanswer.core.exchange import text_hash
from straightanswer.core.files import replacing
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.learning.encoder.augment import Augmenter
from straightanswer.learning.encoder.base import load_base
from straightanswer.learning.encoder.dataset import Note
from straightanswer.learning.encoder.example import Example
from straightanswer.learning.encoder.export import write_model, write_yaml
from straightanswer.learning.encoder.measure import measure, raw_rows
from straightanswer.learning.encoder.ranking import fit_ranker
from straightanswer.learning.encoder.recipe import Recipe
from straightanswer.learning.encoder.trainer import Trainer
from straightanswer.local import layout
from straightanswer.local.model import LocalModel
from straightanswer.local.ranker import Ranker
from straightanswer.local.window import Reader
from straightanswer.scoring.calibration import fit_calibration

CHECKPOINT_SECONDS = 60
# A person corrects the rows that the model gets wrong, which teach the most.
CORRECTION_REPEATS = 3

OnStep = Callable[[int, int, float], None]
"""Called with the step, the number of steps and the loss."""


@dataclass(frozen=True, slots=True)
class LabelledSet:
    name: str
    examples: Sequence[Example]


def run_training(
    training: Sequence[Example],
    scored: dict[str, LabelledSet],
    folder: Path,
    taxonomy: Taxonomy,
    recipe: Recipe,
    note: Note,
    on_step: OnStep,
) -> layout.Manifest:
    """Train, resuming from the folder's checkpoint if it has one. `validation` calibrates."""
    base = load_base(recipe, taxonomy)
    checkpoint = _checkpoint_folder(folder, training, taxonomy, recipe)
    corrections = [example for example in training if example.corrected]
    training = _with_evidence([*training, *corrections * (CORRECTION_REPEATS - 1)], note)
    augmenter = Augmenter(training, taxonomy)

    if not (ranker_file := checkpoint / layout.RANKER).exists():
        ranker = base.ranker or fit_ranker(training, base.split, augmenter, recipe.seed)
        with replacing(ranker_file) as partial:
            ranker.save(partial)
    reader = Reader(base.split, Ranker.load(ranker_file), recipe.window)

    trainer = Trainer(base.network, training, reader, augmenter, recipe)
    if (state := checkpoint / "state.safetensors").exists():
        trainer.restore(state)
        note(f"Resuming from step {trainer.step:,}.")
    note(f"Training on {len(training):,} examples: {trainer.steps:,} steps on {trainer.device}.")
    saved = time.monotonic()
    for loss in trainer.run():
        if not math.isfinite(loss):
            raise StraightAnswerError("Training diverged. Try again with a lower learning rate.")
        if time.monotonic() - saved > CHECKPOINT_SECONDS or trainer.step == trainer.steps:
            trainer.save(state)
            saved = time.monotonic()
        on_step(trainer.step, trainer.steps, loss)

    note("Exporting, calibrating and scoring.")
    staged = checkpoint / "model"
    staged.mkdir(exist_ok=True)
    name = recipe.name or folder.resolve().name
    manifest = write_model(staged, name, trainer.average, reader, taxonomy, training)
    manifest = calibrate_and_score(staged, manifest, scored, recipe)
    # The manifest moves last, and an older one goes first: a half-moved folder never loads.
    (folder / layout.MANIFEST).unlink(missing_ok=True)
    for part in layout.FILES:
        (staged / part).replace(folder / part)
    shutil.rmtree(checkpoint)
    return manifest


def calibrate_and_score(
    folder: Path, manifest: layout.Manifest, scored: dict[str, LabelledSet], recipe: Recipe
) -> layout.Manifest:
    model = LocalModel(folder)
    readings = {
        role: model.label([example.exchange for example in labelled.examples])
        for role, labelled in scored.items()
    }
    golds = [example.reference(model.taxonomy) for example in scored["validation"].examples]
    rows = raw_rows(readings["validation"])
    calibration = fit_calibration(rows, golds, model.taxonomy, recipe.sure)
    scores = {
        role: measure(labelled.name, labelled.examples, readings[role], model.taxonomy, calibration)
        for role, labelled in scored.items()
    }
    settings = recipe.model_dump(mode="json", by_alias=True, exclude_none=True)
    manifest = manifest.model_copy(
        update={"calibration": calibration, "scores": scores, "recipe": settings}
    )
    write_yaml(folder / layout.MANIFEST, manifest)
    return manifest


def _checkpoint_folder(
    folder: Path, training: Sequence[Example], taxonomy: Taxonomy, recipe: Recipe
) -> Path:
    """Return where this run keeps its state. Only the number of epochs may change on the way."""
    settings = recipe.model_dump_json(exclude={"epochs", "name", "about", "sure"})
    key = text_hash(settings, *taxonomy.labels, *map(repr, training))
    checkpoint = folder / f"{layout.CHECKPOINT_PREFIX}{key}"
    for other in folder.glob(f"{layout.CHECKPOINT_PREFIX}*/state.safetensors"):
        if other.parent != checkpoint:
            raise InputError(
                f"{other.parent} is from a run with other data or settings. Repeat that run's "
                "command to resume it, delete it to start again, or choose another folder."
            )
    try:
        checkpoint.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot be written: {error.strerror}.") from error
    return checkpoint


def _with_evidence(examples: list[Example], note: Note) -> list[Example]:
    """Where labels come without quotes, borrow the bundled model's, or quoting goes untrained."""
    if 2 * sum(example.evidence is not None for example in examples) >= len(examples):
        return examples
    note("Most rows have no evidence, so the bundled model's quotes stand in for it.")
    verdicts = LocalModel.load().label([example.exchange for example in examples])
    return [
        replace(example, evidence=example.evidence or verdict.evidence)
        for example, verdict in zip(examples, verdicts, strict=True)
    ]
