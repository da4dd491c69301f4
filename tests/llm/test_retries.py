import asyncio
import socket
import threading
from dataclasses import replace

import pytest
from support.asking import ask_all, echo, in_turn, job, kinds, served_by
from support.mock_server import FAULTS, Answer, flaky

from straightanswer.llm.chat import CallFailed, CallsStopped, ContextOverflow, NeverReadable
from straightanswer.llm.limiter import Limiter
from straightanswer.llm.model import HOPELESS_AFTER

WIRE_FORMATS = pytest.mark.parametrize("title", ["local:mock", "anthropic:claude-haiku-5-5"])


@WIRE_FORMATS
async def test_every_recoverable_request_survives_a_flaky_server(store, server, keys, title):
    server.script = flaky(lambda asked: "no" if asked.user == "0" else echo(asked))
    async with job(store, timeout=0.7) as session:
        outcomes = await ask_all(session, served_by(server, title), range(40))
    assert isinstance(outcomes[0], NeverReadable)
    assert outcomes[1:] == [str(number) for number in range(1, 40)]
    assert server.calls > 50
    assert not session.stopped


@WIRE_FORMATS
@pytest.mark.parametrize(
    "fault",
    [
        Answer(raw=b"<html>Bad gateway</html>"),
        Answer(raw=b"<html>Sign in</html>", headers={"content-type": "text/html"}),
        Answer(raw=b""),
        Answer(raw=b"{}"),
        Answer(raw=b"null"),
        Answer(raw=b"\xff\xfe\x00"),
        Answer(raw=b'{"choices": [], "content": null}'),
        Answer(raw=b'{"choices": [{"message": null}], "content": [7]}'),
        Answer(raw=b'{"error": {"message": "Upstream failed"}}'),
        Answer(raw=b"<html>Bad gateway</html>", status=502),
        Answer("Busy", status=503),
        Answer("Overloaded", status=529),
        Answer("Too slow", status=408),
        Answer(hang_up=True),
        Answer("ok half a repl", finish="length"),
    ],
    ids=lambda fault: f"{fault.status} {fault.raw or fault.text}",
)
async def test_a_broken_response_is_asked_again(store, server, keys, title, fault):
    server.script = in_turn(fault)
    async with job(store) as session:
        assert await ask_all(session, served_by(server, title), "a") == ["a"]


async def test_half_a_surrogate_pair_can_be_stored(store, server):
    server.script = in_turn("ok \ud83d")
    async with job(store) as session:
        assert await ask_all(session, served_by(server), "a") == ["?"]


async def test_more_than_a_hundred_calls_can_be_in_flight(store, server):
    together = threading.Barrier(120, timeout=20)
    server.script = lambda asked: (together.wait(), echo(asked))[1]
    async with job(store, concurrency=120, attempts=1) as session:
        assert kinds(await ask_all(session, served_by(server), range(120))) == [str] * 120


async def test_attempts_are_bounded_and_can_change_between_runs(store, server):
    server.script = lambda asked: FAULTS["500"]
    async with job(store) as session:
        session.adjust(attempts=3)
        (failure,) = await ask_all(session, served_by(server), "a")
    assert (type(failure), server.calls, session.stopped) == (CallFailed, 3, None)
    assert "Oops (status 500)" in str(failure)


async def test_retry_after_holds_back_every_call_to_that_server(store, server):
    server.script = in_turn(Answer("Wait", status=429, headers={"retry-after": "1"}))
    async with job(store, concurrency=1) as session:
        assert await ask_all(session, served_by(server), "ab") == ["a", "b"]
    assert server.requests[1].time - server.requests[0].time >= 1


async def test_concurrency_falls_to_what_a_server_accepts(store, server):
    refused = []

    def four_at_once(asked):
        if server.in_flight <= 4:
            return Answer(echo(asked), delay=0.05)
        refused.append(asked)
        return replace(FAULTS["429"], headers={})

    server.script = four_at_once
    async with job(store, concurrency=16) as session:
        assert await ask_all(session, served_by(server), range(60)) == [*map(str, range(60))]
    assert 0 < len(refused) < 45


async def test_models_on_one_server_share_its_limit(store, server):
    server.delay = 0.1
    async with job(store, concurrency=3) as session:
        models = (served_by(server, title) for title in ("local:one", "local:two"))
        await asyncio.gather(*(ask_all(session, model, "abc") for model in models))
    assert server.most_in_flight == 3


async def test_a_cancelled_caller_gives_its_place_back():
    limiter = Limiter()
    await limiter.acquire()
    second, third = (asyncio.create_task(limiter.acquire()) for _ in range(2))
    await asyncio.sleep(0)
    limiter.release()
    second.cancel()
    await asyncio.wait_for(third, 1)
    assert second.cancelled()


@pytest.mark.parametrize(
    ("title", "answer", "words"),
    [
        ("openai:gpt-4.1", Answer("Bad key", status=401), "OPENAI_API_KEY"),
        ("openai:gpt-4.1", Answer("None left", status=429, code="insufficient_quota"), "quota"),
        ("deepseek:deepseek-flash", Answer("Insufficient Balance", status=402), "quota"),
        ("anthropic:claude-haiku-5-5", Answer("Bad key", status=401), "ANTHROPIC_API_KEY"),
        ("local:mock", Answer("No such model", status=404), "No model 'mock'"),
        ("local:mock", Answer("Wait", status=429, headers={"retry-after": "7200"}), "120 minutes"),
    ],
)
async def test_a_lasting_fault_stops_the_job_at_once(store, server, keys, title, answer, words):
    async with job(store, concurrency=1) as session:
        await ask_all(session, served_by(server, title), "z")
        server.script = lambda asked: answer
        *stopped, stored = await ask_all(session, served_by(server, title), "abcz")
    assert (kinds(stopped), stored, server.calls) == ([CallsStopped] * 3, "z", 2)
    assert words in session.stopped


@pytest.mark.parametrize(
    ("answer", "kind"),
    [
        (Answer("Too long", status=400, code="context_length_exceeded"), ContextOverflow),
        (Answer("Too long", status=400, code="exceed_context_size_error"), ContextOverflow),
        (Answer("inputs + max_new_tokens must be <= 4097", status=403), ContextOverflow),
        (Answer("Bad parameter", status=400), CallFailed),
        (Answer("", finish="content_filter"), NeverReadable),
    ],
)
async def test_a_request_that_cannot_succeed_is_sent_once(store, server, answer, kind):
    server.script = in_turn(answer)
    async with job(store, concurrency=1) as session:
        failure, other = await ask_all(session, served_by(server), "ab")
    assert (type(failure), other, server.calls) == (kind, "b", 2)


@pytest.mark.parametrize(("own", "limits"), [({}, [100, 200, 200]), ({"max_tokens": 50}, [50] * 3)])
async def test_a_cut_off_reply_gets_more_room_once(store, server, own, limits):
    server.script = in_turn(FAULTS["cut-off"], FAULTS["cut-off"])
    async with job(store) as session:
        await ask_all(session, served_by(server, **own), "aa")
    assert [asked.body["max_tokens"] for asked in server.requests] == limits


@pytest.mark.parametrize(("own", "sent"), [({}, [0, 0, 0.7]), ({"temperature": 0}, [0, 0, 0])])
async def test_a_reply_that_repeats_itself_is_drawn_at_random(store, server, own, sent):
    server.script = in_turn("no", "no")
    async with job(store) as session:
        assert await ask_all(session, served_by(server, **own), "a") == ["a"]
    assert [asked.body["temperature"] for asked in server.requests] == sent


async def test_a_server_that_is_down_stops_the_job(store, server):
    with socket.socket() as never_listening:
        never_listening.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{never_listening.getsockname()[1]}/v1"
        async with job(store) as session:
            outcomes = await ask_all(session, served_by(server, base_url=url), "ab")
    assert kinds(outcomes) == [CallsStopped] * 2
    assert f"{url} cannot be reached" in session.stopped


async def test_a_model_that_never_gives_a_usable_reply_is_given_up(store, server):
    server.script = lambda asked: "no"
    async with job(store, attempts=2, concurrency=2) as session:
        await ask_all(session, served_by(server), range(1000))
    assert "no usable reply" in session.stopped
    assert server.calls < 3 * HOPELESS_AFTER
