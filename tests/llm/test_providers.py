import base64
import json

import pytest
from support.asking import ask_all, in_turn, job, served_by
from support.mock_server import FAULTS, Answer

from straightanswer.core.errors import InputError
from straightanswer.core.settings import parse_settings
from straightanswer.llm.chat import CallPending, CallsStopped
from straightanswer.llm.settings import ModelSettings

SCHEMA = {"type": "object", "properties": {"name": {"type": "string"}}, "required": ["name"]}


@pytest.mark.parametrize(
    ("title", "cap", "structure"),
    [
        ("openai:gpt-6-luna", "max_completion_tokens", "json_schema"),
        ("anthropic:claude-haiku-5-5", "max_tokens", "json_schema"),
        ("together:meta-llama/Llama-3.3-70B-Instruct-Turbo", "max_tokens", "json_schema"),
        ("deepseek:deepseek-flash", "max_tokens", "json_object"),
        ("local:mock", "max_tokens", "json_schema"),
    ],
)
async def test_each_provider_gets_its_own_format_and_only_its_own_key(
    store, server, keys, monkeypatch, title, cap, structure
):
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: secret-of-openai")
    monkeypatch.setenv("OPENAI_ORG_ID", "secret-of-openai")
    settings = served_by(server, title)
    async with job(store) as session:
        assert await ask_all(session, settings, "a", schema=SCHEMA) == ["a"]
    (asked,) = server.requests
    form = asked.body.get("response_format") or asked.body["output_config"]["format"]
    assert (asked.body[cap], form["type"]) == (100, structure)
    assert asked.system.startswith("Be brief.")
    secrets = {value.split()[-1] for value in asked.headers.values() if "secret" in value}
    hosted = settings.provider != "local"
    assert secrets == ({f"secret-of-{settings.provider}"} if hosted else set())
    assert bool(session.spent.total.cost) == hosted


async def test_anthropic_caches_the_static_part_alone(store, server, keys):
    async with job(store) as session:
        await ask_all(session, served_by(server, "anthropic:claude-haiku-5-5"), "a")
    body = server.requests[0].body
    assert "cache_control" in body["system"][0]
    assert "cache_control" not in str(body["messages"])


async def test_reasoning_is_off_unless_asked_for_and_then_has_room(store, server, keys):
    async with job(store) as session:
        for settings in ({"top_p": 0.9}, {"reasoning_effort": "low"}):
            await ask_all(session, served_by(server, "openai:gpt-6-luna", **settings), "a")
    off, low = (asked.body for asked in server.requests)
    assert (off["reasoning_effort"], off["temperature"], off["top_p"]) == ("none", 0, 0.9)
    assert (low["reasoning_effort"], low["max_completion_tokens"]) == ("low", 2148)
    assert "temperature" not in low


async def test_a_missing_key_or_address_is_named_before_any_call(store, server):
    async with job(store) as session:
        with pytest.raises(InputError, match="--base-url"):
            session.model(ModelSettings(provider="local", name="mock"))
        (error,) = await ask_all(session, served_by(server, "together:any"), "a")
    assert (type(error), server.calls) == (InputError, 0)
    assert "TOGETHER_API_KEY" in str(error)


@pytest.mark.parametrize("status", [400, 401, 404, 500])
async def test_no_secret_reaches_a_message_or_the_store(store, server, keys, status):
    url = server.url.replace("//", "//me:secret-word@") + "?key=secret-token"
    settings = served_by(server, "openai:gpt-4.1", base_url=url)
    echoed = "secret-of-openai secret-word secret-token sk-secret***abcd \x1b[2J"
    server.script = in_turn("ok a", Answer(echoed, status=status))
    async with job(store, attempts=1, concurrency=1) as session:
        _, failure = await ask_all(session, settings, "ab")
    asked = server.requests[0]
    assert asked.path.endswith("/chat/completions?key=secret-token")
    assert base64.b64decode(asked.headers["authorization"].split()[1]) == b"me:secret-word"
    shown = f"{failure} {session.stopped} {settings!r} {settings.model_dump()}"
    assert "[hidden]" in shown
    assert "secret" not in shown + "".join(store.db.iterdump())
    assert "\x1b" not in shown


async def test_a_proxy_is_not_used_for_this_machine(store, server, monkeypatch):
    with type(server)() as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.root)
        monkeypatch.setenv("http_proxy", proxy.root)
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        async with job(store) as session:
            await ask_all(session, served_by(server), "a")
    assert (server.calls, proxy.calls) == (1, 0)


def test_a_model_can_be_written_as_one_string():
    settings = parse_settings(ModelSettings, "Local:qwen3:8b", "--model")
    assert (settings.provider, settings.name) == ("local", "qwen3:8b")


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ("gpt-6-luna", "PROVIDER:NAME"),
        ("opnai:gpt-6-luna", "Did you mean 'openai'"),
        ({"provider": "local", "name": "m", "base-url": "me:secret@host/v1"}, "an address such as"),
        ({"provider": "local", "name": "m", "input-price": 1}, "both"),
    ],
)
def test_bad_settings_say_what_is_expected(given, words):
    with pytest.raises(InputError, match=words) as raised:
        parse_settings(ModelSettings, given, "--model")
    assert "secret" not in str(raised.value)


async def test_embeddings_are_retried_ordered_and_counted(store, server):
    server.script = in_turn(FAULTS["429"], FAULTS["500"])
    async with job(store) as session:
        vectors = await session.embedder(served_by(server)).embed(["aa", "", "e"] * 100)
    assert vectors == [[2, 0, 0, 0, 0], [0] * 5, [0, 1, 0, 0, 0]] * 100
    assert session.spent.by_stage["embedding"].input_tokens == 300


@pytest.mark.parametrize(
    ("options", "error"),
    [({"dry_run": True}, CallPending), ({"max_tokens_total": 1}, CallsStopped)],
)
async def test_embeddings_respect_dry_runs_and_caps(store, server, options, error):
    async with job(store, **options) as session:
        with pytest.raises(error):
            await session.embedder(served_by(server)).embed(["some words"])
    assert server.calls == 0


@pytest.mark.parametrize("title", ["local:mock", "openai:gpt-6-luna"])
@pytest.mark.parametrize(
    "rest",
    [
        {},
        {"usage": {}},
        {"usage": {"prompt_tokens": 7, "completion_tokens": 2}},
        {"id": 1, "object": "completion", "created": 1.5, "usage": {"total_tokens": 9}},
    ],
)
async def test_a_reply_needs_only_its_text(store, server, keys, title, rest):
    body = {"choices": [{"message": {"content": "ok a"}}], **rest}
    server.script = lambda asked: Answer(raw=json.dumps(body).encode())
    async with job(store) as session:
        assert await ask_all(session, served_by(server, title), "a") == ["a"]
    assert server.calls == 1
    assert session.spent.total.input_tokens > 0
