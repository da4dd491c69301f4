import json
from collections import Counter

import pytest
from support.cli import exit_status
from support.coded_rows import LABELS, coded_rows, read, truth, written
from support.mock_server import MockServer, answer_batch_files

from straightanswer.api.mine import mine
from straightanswer.core.errors import InputError, StraightAnswerError
from straightanswer.methods.prompting.library import Library

ROWS = coded_rows(180)


def guess(number):
    """Right on every other row of a label, and otherwise one of the next three labels."""
    turn = number // 9
    return LABELS[(number + turn % 2 * (1 + turn % 3)) % 9]


@pytest.fixture
def files(tmp_path):
    (predictions := tmp_path / "guesses.txt").write_text("\n".join(map(guess, range(180))))
    return written(tmp_path / "rows.jsonl", ROWS), tmp_path / "library.jsonl", predictions


def writer(asked):
    key = "guide" if '{"guide"' in asked.system else "reason"
    return json.dumps({key: f"A written {key}."})


def assert_pools_are_full(path, taxonomy):
    library = Library.load(path, taxonomy)
    rest = [label for label in taxonomy.labels if label not in taxonomy.gate]
    assert [anchor.label for anchor in library.anchors(rest)] == rest
    assert len(library.boundaries(rest)) == 14
    for label in taxonomy.gate:
        assert len(library.anchors([label])) == 2
        assert len(library.boundaries(taxonomy.labels, about=label)) >= 3


def test_fills_every_pool_with_true_successes_and_errors(files, taxonomy):
    data, out, predictions = files
    assert exit_status("mine", data, "-o", out, "--predictions", predictions) == 0
    assert_pools_are_full(out, taxonomy)
    by_answer = {row["answer"]: row for row in ROWS}
    for example in read(out):
        row = by_answer[example["answer"]]
        assert example["label"] == row["evasion_label"]
        assert guess(row["index"]) == (example["confused_as"] or example["label"])
        assert (example["type"] == "boundary") == bool(example["confused_as"])


def test_prefers_confident_anchors_of_moderate_length_and_says_what_is_lacking(tmp_path):
    rows = coded_rows(27)
    rows[0]["answer"] *= 50
    shares = {0: 0.99, 9: 0.6, 18: 0.9}
    guesses = [
        {"index": n, "probabilities": {LABELS[0]: share, LABELS[1]: 1 - share}}
        for n, share in shares.items()
    ]
    notes = []
    mined = mine(
        written(tmp_path / "rows.jsonl", rows),
        tmp_path / "library.jsonl",
        predictions=written(tmp_path / "guesses.jsonl", guesses),
        on_note=notes.append,
    )
    assert [e.answer for e in mined.library.examples] == [rows[n]["answer"] for n in (18, 9, 0)]
    assert f"The data has too few boundaries for {LABELS[8]}: 0 of 3." in notes


def test_a_row_whose_duplicate_has_the_predicted_label_is_no_error(files):
    data, out, predictions = files
    twins = [row | {"evasion_label": guess(row["index"]), "index": None} for row in ROWS]
    written(data, ROWS + twins)
    predictions.write_text(f"{predictions.read_text()}\n" * 2)
    assert {e.type for e in mine(data, out, predictions=predictions).library.examples} == {"anchor"}


def test_a_model_labels_zero_shot_and_then_explains(files, taxonomy):
    data, out, _ = files
    numbers = {row["answer"]: row["index"] for row in ROWS}

    def script(asked):
        if "codebook" in asked.system:
            return writer(asked)
        assert "Example 1" not in asked.system
        number = next(n for answer, n in numbers.items() if answer in asked.user)
        return json.dumps({"name": guess(number)})

    with MockServer(script) as server:
        mine(data, out, method="single", model="local:mock", base_url=server.url)
    assert_pools_are_full(out, taxonomy)
    library = Library.load(out, taxonomy)
    assert {example.reason for example in library.examples} == {"A written reason."}
    pairs = {frozenset((e.label, e.confused_as)) for e in library.examples if e.confused_as}
    assert {frozenset(guide.labels) for guide in library.guides} == pairs


def test_reasons_and_guides_take_one_batch(files, tmp_path):
    data, out, predictions = files
    flags = ("--predictions", predictions, "--model", "local:x", "--batch-dir", tmp_path / "b")
    assert exit_status("mine", data, "-o", out, *flags) == 3
    assert not out.exists()
    answer_batch_files(tmp_path / "b", writer)
    assert exit_status("mine", data, "-o", out, *flags) == 0
    assert all(example["reason"] for example in read(out))


def test_one_failed_reason_loses_no_other(files):
    data, out, predictions = files

    def script(asked):
        return "Hmm." if truth(asked.user) == LABELS[0] else writer(asked)

    with MockServer(script) as server, pytest.raises(StraightAnswerError, match="lacks"):
        mine(data, out, predictions=predictions, model="local:x", base_url=server.url, attempts=1)
    assert all(bool(row["reason"]) == (row["label"] != LABELS[0]) for row in read(out))


def test_bad_input_is_reported_before_any_call(files):
    data, out, predictions = files
    with MockServer() as server:
        remote = {"model": "local:x", "base_url": server.url}
        with pytest.raises(InputError, match="one of the inputs"):
            mine(data, data, **remote)
        predictions.write_text(LABELS[0])
        with pytest.raises(InputError, match="1 predictions for 180"):
            mine(data, out, predictions=predictions, **remote)
        written(data, [*ROWS, ROWS[0] | {"evasion_label": "Dodgeing"}])
        with pytest.raises(InputError, match=r"line 181.*Did you mean 'Dodging'"):
            mine(data, out, **remote)
    assert server.calls == 0


def test_the_benchmarks_library(shared, tmp_path, taxonomy):
    folder, out = shared / "data" / "qevasion", tmp_path / "library.jsonl"
    mine(folder / "train.jsonl", out, predictions=folder / "train-model-labelled.jsonl")
    odds = {r["index"]: r["probabilities"] for r in read(folder / "train-model-labelled.jsonl")}
    seen = [
        (r["question"], r["interview_answer"].strip(), r["evasion_label"], max(p, key=p.get))
        for r in read(folder / "train.jsonl")
        if (p := odds.get(r["index"]))
    ]
    examples = read(out)
    for e in examples:
        judged = (e["answer"].strip(), e["label"], e["confused_as"] or e["label"])
        assert any(
            row[1:] == judged and row[0].strip() == e["sub_question"].strip() for row in seen
        )
    frequent = Counter(row[2:] for row in seen if row[2] != row[3]).most_common(3)
    assert dict(frequent).keys() <= {(e["label"], e["confused_as"]) for e in examples}
    assert_pools_are_full(out, taxonomy)
