"""From lessons to a model folder: training, calibration, and the files that describe it."""

import hashlib
import shutil
from collections.abc import Sequence
from pathlib import Path

from straightanswer.core.decision import verdicts_from
from straightanswer.core.errors import InputError
from straightanswer.core.exchange import text_hash
from straightanswer.core.files import replacing
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.learning.cases import Case, Note
from straightanswer.learning.chat.lessons import Lesson
from straightanswer.learning.chat.lora import OnStep, Tokens, tuned
from straightanswer.learning.chat.recipe import ChatRecipe
from straightanswer.learning.chat.serving import SERVED, served_config
from straightanswer.local.causal import ChatManifest
from straightanswer.local.causal_network import Network, open_tokenizer
from straightanswer.local.causal_prompt import Prompts
from straightanswer.local.folders import CHAT_MODEL_FILE
from straightanswer.scoring.calibration import fit_calibration
from straightanswer.scoring.scores import score_verdicts

WORK_PREFIX = "lora-checkpoints-"
_MODEL_FILES = (
    "model*.safetensors*",
    "config.json",
    "generation_config.json",
    "tokenizer*",
    "chat_template*",
    SERVED,
)


class Student:
    """Building it checks the folder and the base's tokenizer, before anything is paid for."""

    def __init__(self, folder: Path, recipe: ChatRecipe, taxonomy: Taxonomy, reasons: bool) -> None:
        self._folder, self._recipe, self._taxonomy = folder, recipe, taxonomy
        self._reasons = reasons
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder}: this is a file. Name a folder for the model.")
        if folder.resolve() == Path(recipe.base):
            raise InputError(f"{folder}: this is the base model. Name another folder.")
        is_ours = (folder / CHAT_MODEL_FILE).exists() or any(folder.glob(f"{WORK_PREFIX}*"))
        if not is_ours and (taken := self._model_files()):
            raise InputError(
                f"{folder}: {taken[0].name} would be overwritten. Name another folder."
            )
        self._tokenizer = open_tokenizer(recipe.base)
        self._prompts = Prompts(self._tokenizer, taxonomy, reasons, recipe.max_length)

    def learn(
        self, lessons: Sequence[Lesson], validation: Sequence[Case], note: Note, on_step: OnStep
    ) -> ChatManifest:
        recipe, taxonomy, prompts = self._recipe, self._taxonomy, self._prompts
        rows = [
            Tokens(prompts.prompt(x.exchange), prompts.reply(x.label, x.reason)) for x in lessons
        ]
        held = [(case.exchange.id, case.gold) for case in validation]
        job = text_hash(recipe.model_dump_json(), taxonomy.model_dump_json(), repr((rows, held)))
        marker = self._folder / CHAT_MODEL_FILE
        if marker.exists() and (earlier := ChatManifest.load(marker)).job == job:
            note(f"{self._folder} already holds this model.")
            return earlier

        work = self._folder / f"{WORK_PREFIX}{job}"
        staged = work / "model"
        try:
            staged.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{self._folder}: cannot be written: {error.strerror}.") from error
        tuned(rows, recipe, work, on_step).save_pretrained(staged)
        self._tokenizer.save_pretrained(staged)
        (staged / SERVED).write_text(served_config(taxonomy, self._reasons), encoding="utf-8")

        note(f"Calibrating on {len(validation):,} validation items.")
        network = Network(staged, taxonomy, self._reasons, recipe.max_length)
        raws = [network.read(case.exchange)[0] for case in validation]
        del network
        golds = [case.gold for case in validation]
        calibration = fit_calibration(raws, golds, taxonomy)
        verdicts = verdicts_from(raws, taxonomy, calibration)
        scores = score_verdicts(verdicts, golds, [None] * len(golds), taxonomy)
        fingerprint = text_hash(job, *map(_digest, sorted(staged.glob("*.safetensors"))))
        manifest = ChatManifest(
            name=f"{Path(recipe.base).name}-{fingerprint[:8]}",
            fingerprint=fingerprint,
            taxonomy=taxonomy,
            reasons=self._reasons,
            max_length=recipe.max_length,
            calibration=calibration,
            training_items=len(lessons),
            validation_items=len(validation),
            scores={level: score.macro_f1 for level, score in scores.levels.items()},
            recipe=recipe.model_dump(by_alias=True),
            job=job,
        )
        self._install(staged, manifest)
        return manifest

    def _install(self, staged: Path, manifest: ChatManifest) -> None:
        """An earlier model serves until now. The marker goes first and comes back last."""
        marker = self._folder / CHAT_MODEL_FILE
        for path in (marker, *self._model_files()):
            path.unlink(missing_ok=True)
        for path in list(staged.iterdir()):
            path.replace(self._folder / path.name)
        with replacing(marker) as partial:
            partial.write_text(manifest.model_dump_json(by_alias=True, indent=1), encoding="utf-8")
        shutil.rmtree(staged.parent)

    def _model_files(self) -> list[Path]:
        return [path for pattern in _MODEL_FILES for path in self._folder.glob(pattern)]


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
