import pytest
from support.asking import ask_all, echo, job, kinds, served_by
from support.mock_server import FAULTS, Answer

from straightanswer.core.errors import InputError
from straightanswer.llm.chat import CallPending
from straightanswer.llm.session import Session
from straightanswer.llm.settings import CallOptions
from straightanswer.store.database import Store
from straightanswer.store.runs import delete_runs


@pytest.fixture(params=["openai:gpt-4.1", "anthropic:claude-haiku-5-5"])
def command(request, store, server, keys):
    async def run(texts, **options):
        async with job(store, batch=True, **options) as session:
            return await ask_all(session, served_by(server, request.param), texts), session

    return run


async def test_a_batch_is_submitted_once_and_fetched_later(command, server):
    for _ in range(2):
        outcomes, session = await command("abb")
        assert kinds(outcomes) == [CallPending] * 3
        assert "batch_1" in session.waiting
    server.batches_end = True
    outcomes, session = await command("abb")
    assert (outcomes, session.waiting, server.calls) == (["a", "b", "b"], None, 2)
    assert session.spent.total.cost > 0


async def test_failed_requests_go_into_the_next_batch(command, server):
    answers = {"a": "ok a", "b": FAULTS["500"], "c": "garbage", "d": Answer(hang_up=True)}
    server.script, server.batches_end = lambda asked: answers[asked.user], True
    await command(answers)
    server.script = echo
    outcomes, session = await command(answers)
    assert kinds(outcomes) == [str, *[CallPending] * 3]
    assert "batch_2" in session.waiting
    assert ((await command(answers))[0], server.calls) == (list(answers), 7)


async def test_results_outlast_the_command_that_fetched_them(command, server, store):
    server.batches_end = True
    await command(["a", "hushed"])
    await command("a")
    server.batches.clear()
    outcomes, session = await command(["a", "hushed"])
    assert outcomes == ["a", "hushed"]
    delete_runs(store, [session.run_id])
    assert "hushed" not in "".join(store.db.iterdump())


async def test_a_batch_that_cannot_be_fetched_is_not_submitted_again(command, server):
    await command("a")
    server.batches.clear()
    _, session = await command("a")
    assert "could not be fetched" in session.stopped
    assert (session.waiting, server.calls) == (None, 1)


async def test_an_interrupted_submission_is_reported_before_it_is_repeated(command, server, store):
    await command("a")
    store.db.execute("UPDATE batches SET handle = NULL")
    assert "may be running" in (await command("a"))[1].stopped
    assert server.calls == 1
    assert "batch_2" in (await command("a"))[1].waiting


async def test_a_dry_run_submits_nothing(command, server):
    _, session = await command("a", dry_run=True)
    assert (session.estimate.total.calls, server.batches) == (1, {})


async def test_batches_need_a_store_and_a_provider_that_has_them(store, server):
    with pytest.raises(InputError, match="needs a store"):
        async with job(Store(None), batch=True):
            pass
    async with job(store, batch=True) as session:
        with pytest.raises(InputError, match="--batch-dir"):
            session.model(served_by(server))


async def test_an_interrupted_job_submits_nothing(store, server, keys):
    session = Session(store, CallOptions(batch=True))
    assert kinds(await ask_all(session, served_by(server, "openai:gpt-4.1"), "a")) == [CallPending]
    await session.close(send=False)
    assert (server.batches, session.waiting) == ({}, None)
