import subprocess
import sys

import pytest
from support.asking import ask_all, echo, in_turn, job, kinds, read, served_by

from straightanswer.llm.chat import NeverReadable, NotStored, Request, UnreadableReply
from straightanswer.llm.settings import ModelSettings
from straightanswer.store.calls import find_call, run_usage
from straightanswer.store.runs import delete_runs


async def test_a_rerun_pays_only_for_what_is_new(store, server):
    async with job(store) as first:
        await ask_all(first, served_by(server), "ab")
    async with job(store, "second") as second:
        assert await ask_all(second, served_by(server), "abc") == list("abc")
    assert server.calls == 3
    assert (second.spent.total.calls, second.spent.stored) == (1, 2)
    usage = run_usage(store, second.run_id)
    assert (usage.paid["gate"].calls, usage.uncached["gate"].calls) == (1, 3)
    assert usage.paid["gate"].cost is None


async def test_identical_requests_in_flight_are_sent_once(store, server):
    async with job(store) as session:
        assert await ask_all(session, served_by(server), "aaab") == list("aaab")
        assert server.calls == 2
        server.script = lambda asked: "never readable"
        outcomes = await ask_all(session, served_by(server), "ccc", readings=2)
    assert (kinds(outcomes), server.calls) == ([NeverReadable] * 3, 4)


@pytest.mark.parametrize(
    ("settings", "request_keys", "calls"),
    [
        ({"title": "local:other"}, {}, 2),
        ({"top_p": 0.5}, {}, 2),
        ({"temperature": 1}, {}, 2),
        ({"reasoning_effort": "low"}, {}, 2),
        ({}, {"sample": 1}, 2),
        ({}, {"system": "Be long."}, 2),
        ({}, {"max_tokens": 99}, 2),
        ({}, {"schema": {"type": "object", "properties": {}}}, 2),
        ({}, {"stage": "review", "temperature": 0}, 1),
        ({"input_price": 1, "output_price": 1, "context_tokens": 4096}, {}, 1),
    ],
)
async def test_the_key_covers_what_affects_a_reply(store, server, settings, request_keys, calls):
    async with job(store) as session:
        await ask_all(session, served_by(server), "a")
        await ask_all(session, served_by(server, **settings), "a", **request_keys)
    assert server.calls == calls


async def test_identity_covers_the_endpoint_but_not_credentials_or_prompt_keys(store, server):
    class WithPrompt(ModelSettings):
        prompt: str = "own.jinja"

    async with job(store) as session:

        def identity(url, kind=ModelSettings):
            return session.model(kind(provider="local", name="mock", base_url=url)).identity

        plain = identity(server.url)
        assert plain == identity(server.url + "/?key=abc", WithPrompt)
        assert plain != identity(server.root + "/other")


async def test_an_unreadable_reply_is_logged_counted_and_never_served(store, server):
    server.script = in_turn("garbage")
    request = Request(system="Be brief.", user="a", stage="gate")
    async with job(store) as session:
        model = session.model(served_by(server))
        reply = await model.ask(request, read)
        assert (await model.ask(request, str)).value == "ok a"
    call = find_call(store, reply.call)
    assert (call.prompt.system, call.prompt.user) == ("Be brief.", "a")
    assert [(each.text, each.problem) for each in call.replies] == [
        ("garbage", "it does not start with ok"),
        ("ok a", None),
    ]
    assert session.spent.total.calls == 2


async def test_a_stored_reply_that_a_stricter_reader_refuses_is_asked_again(store, server):
    def strict(text):
        if text == "ok old":
            raise UnreadableReply("old")
        return read(text)

    server.script = in_turn("ok old")
    async with job(store) as session:
        assert await ask_all(session, served_by(server), "a") == ["old"]
        assert await ask_all(session, served_by(server), "a", strict) == ["a"]


async def test_a_reply_is_kept_when_its_reader_crashes(store, server):
    async with job(store) as session:
        outcomes = await ask_all(session, served_by(server), "a", lambda text: 1 / 0)
        assert kinds(outcomes) == [ZeroDivisionError]
        assert await ask_all(session, served_by(server), "a") == ["a"]
    assert server.calls == 1


async def test_a_live_rerun_retries_what_failed(store, server):
    server.script = lambda asked: ""
    async with job(store) as session:
        assert kinds(await ask_all(session, served_by(server), "a")) == [NeverReadable]
    server.script = echo
    async with job(store) as session:
        assert await ask_all(session, served_by(server), "a") == ["a"]


async def test_stored_only_never_sends(store, server):
    async with job(store) as session:
        await ask_all(session, served_by(server), "a")
        found, missing = await ask_all(session, served_by(server), "ab", stored_only=True)
    assert (found, type(missing), server.calls) == ("a", NotStored, 1)


async def test_deleting_a_run_removes_the_text_that_only_it_used(store, server):
    async with job(store) as first:
        await ask_all(first, served_by(server), ["shared words"])
        await ask_all(first, served_by(server), ["private words"], system="private rubric")
    async with job(store, "second") as second:
        await ask_all(second, served_by(server), ["shared words"])

    def on_disk():
        return b"".join(path.read_bytes() for path in store.path.parent.iterdir())

    delete_runs(store, [first.run_id])
    assert b"private words" not in on_disk()
    assert b"private rubric" not in on_disk()
    assert b"ok shared words" in on_disk()
    delete_runs(store, [second.run_id])
    assert b"shared words" not in on_disk()
    assert b"Be brief" not in on_disk()


async def test_stored_replies_need_no_key_and_no_provider_library(store, server, keys):
    async with job(store) as session:
        await ask_all(session, served_by(server, "openai:gpt-4.1"), "a")
    script = f"""
import asyncio, pathlib, sys, types
sys.path[:] = {sys.path!r}
from straightanswer.store.database import Store
from support.asking import ask_all, job, served_by

async def main():
    async with job(Store(pathlib.Path({str(store.path)!r}))) as session:
        settings = served_by(types.SimpleNamespace(url={server.url!r}), "openai:gpt-4.1")
        print(await ask_all(session, settings, "a"))

asyncio.run(main())
print({{"openai", "pydantic_ai", "genai_prices"}} & set(sys.modules))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, env={})
    assert done.stdout.split() == ["['a']", "set()"], done.stderr
