import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.asking import ask_all, echo, job, kinds
from support.mock_server import FAULTS, Answer, answer_batch_files

from straightanswer.core.errors import InputError
from straightanswer.llm import batch_folder
from straightanswer.llm.batch_format import read_result
from straightanswer.llm.chat import (
    CallFailed,
    CallPending,
    ContextOverflow,
    NeverReadable,
    NotStored,
)
from straightanswer.llm.settings import ModelSettings
from straightanswer.store.calls import run_usage
from straightanswer.store.database import Store


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "batches"


@pytest.fixture
def command(store, folder):
    """Run one command against the folder, and return its outcomes and its session."""

    async def run(texts, model="local:any", store=store, request=None, **options):
        async with job(store, batch_dir=folder, **options) as session:
            settings = ModelSettings.model_validate(model)
            return await ask_all(session, settings, texts, **request or {}), session

    return run


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def asked_in(path):
    return [line["body"]["messages"][-1]["content"] for line in lines(path)]


async def test_requests_are_written_once_and_results_finish_the_job(command, folder):
    for _ in range(2):
        outcomes, session = await command("abb")
        assert kinds(outcomes) == [CallPending] * 3
        assert "requests-1.jsonl" in session.waiting
        assert "results-1.jsonl" in session.waiting
    (path,) = folder.iterdir()
    assert (asked_in(path), path.stat().st_mode & 0o777) == (["a", "b"], 0o600)
    assert lines(path)[0]["url"] == "/v1/chat/completions"

    answer_batch_files(folder, echo)
    for calls in (2, 0):
        outcomes, session = await command("abb")
        assert (outcomes, session.waiting) == (["a", "b", "b"], None)
        assert session.spent.total.calls == calls


async def test_the_folder_works_without_a_store(command, folder):
    await command("a", store=Store(None))
    answer_batch_files(folder, echo)
    assert (await command("a", store=Store(None)))[0] == ["a"]


async def test_only_what_can_still_succeed_is_queued_again(command, folder):
    answers = {
        "good": Answer("ok good", usage=False),
        "missing": Answer(hang_up=True),
        "error": FAULTS["500"],
        "garbage": FAULTS["garbage"],
        "cut": FAULTS["cut-off"],
        "long": Answer("Too long", status=400, code="context_length_exceeded"),
        "bad": Answer("Bad parameter", status=400),
    }
    await command(answers)
    answer_batch_files(folder, lambda asked: answers[asked.user])
    outcomes, session = await command(answers)
    assert kinds(outcomes) == [str, *[CallPending] * 4, ContextOverflow, CallFailed]
    assert session.spent.total.estimated == 1
    assert asked_in(folder / "requests-2.jsonl") == ["missing", "error", "garbage", "cut"]
    assert lines(folder / "requests-2.jsonl")[-1]["body"]["max_tokens"] == 200
    answer_batch_files(folder, echo)
    assert (await command(answers))[0][:5] == list(answers)[:5]


@pytest.mark.parametrize(
    ("answer", "readings", "rounds", "kind"),
    [
        ("no", None, 3, NeverReadable),
        ("no", 1, 1, NeverReadable),
        (FAULTS["500"], 1, 3, CallFailed),
    ],
)
async def test_rounds_are_bounded_also_on_replay(
    command, folder, store, answer, readings, rounds, kind
):
    for _ in range(5):
        outcomes, session = await command("a", request={"readings": readings}, attempts=3)
        answer_batch_files(folder, lambda asked: answer)
    assert (kinds(outcomes), session.waiting) == ([kind], None)
    assert len(list(folder.glob("requests-*"))) == rounds
    paid = sum(usage.calls for usage in run_usage(store, session.run_id).paid.values())
    assert paid == (rounds if kind is NeverReadable else 0)


async def test_stored_only_follows_a_request_but_never_queues_one(command, folder):
    await command("a")
    outcomes, _ = await command("ab", request={"stored_only": True})
    assert kinds(outcomes) == [CallPending, NotStored]
    assert answer_batch_files(folder, echo) == 1
    assert (await command("a", request={"stored_only": True}))[0] == ["a"]


async def test_a_cap_covers_every_round(command, folder):
    for _ in range(10):
        _, session = await command(range(20), max_tokens_total=1000)
        answer_batch_files(folder, lambda asked: echo(asked).ljust(396))
    sent = sum(len(lines(path)) for path in folder.glob("requests-*"))
    assert 800 < sent * 103 <= 1000
    assert (session.waiting, "is reached" in session.stopped) == (None, True)


async def test_a_dry_run_writes_no_file_and_counts_results_as_free(command, folder):
    await command("a")
    answer_batch_files(folder, echo)
    outcomes, session = await command("ab", request={"stand_in": "ok ?"}, dry_run=True)
    assert (outcomes, session.estimate.total.calls, session.waiting) == (["a", "?"], 1, None)
    assert len(list(folder.iterdir())) == 2


async def test_files_keep_to_the_size_limit(command, folder, monkeypatch):
    monkeypatch.setattr(batch_folder, "MAX_REQUESTS", 2)
    await command("abc")
    assert [asked_in(path) for path in sorted(folder.iterdir())] == [["a", "b"], ["c"]]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("gpt-4.1", {"temperature": 0, "max_completion_tokens": 100}),
        (
            "gpt-6-luna",
            {"temperature": 0, "max_completion_tokens": 100, "reasoning_effort": "none"},
        ),
        ("gpt-6-astra", {"max_completion_tokens": 6100}),
    ],
)
async def test_openai_files_hold_only_what_the_model_takes(command, folder, name, expected):
    await command("a", f"openai:{name}")
    body = lines(folder / "requests-1.jsonl")[0]["body"]
    assert body == {"model": name, "messages": body["messages"], **expected}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
async def test_results_are_read_as_people_save_them(command, folder, encoding):
    await command(["é\u2028", "b"])
    answer_batch_files(folder, echo)
    path = folder / "results-1.jsonl"
    text = "\r\n\r\n".join(json.dumps(line, ensure_ascii=False) for line in lines(path))
    path.write_bytes(text.encode(encoding))
    assert (await command(["é\u2028", "b"]))[0] == ["é\u2028", "b"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('\n{"custom_id": "x", "respo', "line 2: not valid JSON"),
        ("[1]", "line 1: expected an object"),
        ('{"custom_id": "x", "body": {}}', "line 1: not a result"),
        ('{"custom_id": "x", "error": "expired"}', "results of another batch"),
    ],
)
async def test_a_wrong_results_file_is_named_and_nothing_is_queued(command, folder, text, words):
    await command("a")
    (folder / "results-1.jsonl").write_text(text)
    (error,), _ = await command("a")
    assert isinstance(error, InputError)
    assert "results-1.jsonl" in str(error)
    assert words in str(error)
    assert not (folder / "requests-2.jsonl").exists()


FIELDS = [
    "response",
    "body",
    "error",
    "status_code",
    "choices",
    "message",
    "content",
    "usage",
    "prompt_tokens",
    "text",
]
JSON = st.recursive(
    st.none() | st.integers(-1, 600) | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(FIELDS), inner, max_size=3)
    ),
)


@given(JSON, JSON)
def test_a_result_line_gives_text_or_a_shape_error(content, usage):
    body = {"choices": [{"message": {"content": content}}], "usage": usage}
    with suppress(*batch_folder.SHAPE_ERRORS):
        assert isinstance(read_result({"response": {"body": body}}).text, str)
