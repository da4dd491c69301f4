"""The LLM methods through the real runner, store and LLM layer."""

import json

import pytest
from support.mock_server import MockServer, answer_batch_files
from support.scripted import tags

from straightanswer.api.label import Labelling
from straightanswer.core.errors import BatchPending

ROWS = [{"question": f"Is plan {n} ready?", "answer": f"Plan {n} is hard."} for n in range(3)]
# Calls per item, and batch rounds.
COSTS = {
    "single": (1, 1),
    "cot": (1, 1),
    "staged": (2, 2),
    "multi": (2, 1),
    "best-guess": (1, 1),
    "judgement": (2, 2),
    "discussion": (10, 2),
    "pag": (4, 2),
}


def reply(asked):
    if "<label>" in asked.system:
        return tags("General", evidence="is hard")
    guess = {"name": "General", "evidence": "is hard"}
    listed = [guess] if "guesses" in asked.system else ["Ready?", "Ready?", "Done?"]
    return json.dumps(guess | {"list": listed})


def labelling(method, **options):
    models = ["local:a", "local:b"] if method == "multi" else "local:a"
    return Labelling(ROWS, method=method, model=models, **options)


@pytest.mark.parametrize("method", COSTS)
def test_batch_files_take_one_round_a_stage(method, tmp_path):
    calls, rounds = COSTS[method]
    answered = 0
    for _ in range(rounds):
        with pytest.raises(BatchPending):
            list(labelling(method, batch_dir=tmp_path))
        answered += answer_batch_files(tmp_path, reply)
    results = list(labelling(method, batch_dir=tmp_path))
    assert answered == calls * len(ROWS)
    assert [(r.clarity, r.evidence) for r in results] == [("Ambivalent", "is hard")] * len(ROWS)


def test_retrieval_and_splitting_are_paid_for_once(tmp_path):
    pool = tmp_path / "pool.csv"
    pool.write_text("question,answer,evasion_label\nWho paid?,Lovely weather.,Dodging\n")
    with MockServer(reply) as server:
        embedder = {"provider": "local", "name": "vectors", "base-url": server.url}
        settings = {"model.rag": {"examples": str(pool), "embedding-model": embedder}}
        options = {"base_url": server.url, "split_with": "local:a", "on_note": lambda _: None}
        for _ in range(2):
            results = list(labelling("single", settings=settings, **options))
            assert [result.sub_question for result in results] == ["Ready?", "Done?"] * 3
            # Three splits, the pool's vectors, the items' vectors and six labels.
            assert len(server.requests) == 3 + 2 + 6
        assert "Lovely weather." in server.requests[-1].user
