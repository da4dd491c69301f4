"""Going through a stored run: reviewing its labels, or coding a sample of it blind."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from straightanswer.api.audit import draw_sample
from straightanswer.api.corrections import known_label, person_name
from straightanswer.api.results import load_run
from straightanswer.core.errors import InputError
from straightanswer.core.exchange import Exchange, Item
from straightanswer.core.outcome import NOT_A_QUESTION
from straightanswer.core.result import Result
from straightanswer.core.verdict import Verdict
from straightanswer.store.codes import blind_codes, save_codes
from straightanswer.store.corrections import by_doubt, corrections_of, result_at, undo_correction
from straightanswer.store.database import Store
from straightanswer.store.runs import Run


class Review:
    """One stored run, whose results go by number, counted from 1."""

    def __init__(self, store: Store, run: Run) -> None:
        self.store = store
        self.run = run

    def result(self, number: int) -> Result:
        found = result_at(self.store, self.run, number - 1) if 0 < number < 2**63 else None
        if found is None:
            raise InputError(f"Run {self.run.id} has no question {number}.")
        return found

    def queue(self) -> list[tuple[int, bool]]:
        """Return every number, most doubtful first, with whether a person has decided it."""
        order = by_doubt(self.store, self.run.id)
        made = corrections_of(self.store, [key for _, key in order], self.run.taxonomy)
        decided = {key for key, one in made.items() if one.label or one.not_a_question}
        return [(position + 1, key in decided) for position, key in order]

    def undo(self, reviewer: str) -> int | None:
        """Take back the reviewer's last decision in this run, and return its result's number."""
        undone = undo_correction(self.store, self.run.id, person_name(reviewer))
        order = by_doubt(self.store, self.run.id) if undone else []
        return next((position + 1 for position, key in order if key == undone), None)

    def sample(self, size: int, seed: int, coder: str) -> list[tuple[int, str | None]]:
        """Return the numbers that `audit` draws, each with any label that this coder gave it."""
        drawn = _drawn(self.store.path, self.run.id, self.run.finished, size, seed)
        codes, name = blind_codes(self.store), person_name(coder)
        return [(number, codes.get(key, {}).get(name)) for number, key in drawn]

    def blind(self, number: int) -> Result:
        """Return a result with its texts only: no label, no evidence and nobody's name."""
        result = self.result(number)
        bare = Exchange.of(result.question, result.answer, result.sub_question, id=result.id)
        passages = tuple(replace(p, speaker=None, location=None) for p in result.passages)
        item = Item(replace(bare, passages=passages))
        return Result.build(item, Verdict.pending(), "", self.run.taxonomy)

    def code(self, result: Result, label: str, coder: str) -> None:
        checked = label if label == NOT_A_QUESTION else known_label(label, self.run.taxonomy)
        save_codes(self.store, person_name(coder), {result.id: checked})


@lru_cache(maxsize=8)
def _drawn(
    store: Path | None, run_id: int, finished: str | None, size: int, seed: int
) -> list[tuple[int, str]]:
    """Drawing reads the whole run, so the sample is kept until `finished` shows a new attempt."""
    sample = draw_sample(load_run(run_id, store), size, seed)
    with Store(store) as opened:
        numbers = {key: position + 1 for position, key in by_doubt(opened, run_id)}
    return [(numbers[result.id], result.id) for result in sample]
