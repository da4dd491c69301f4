"""A job's worth of calls, for tests of the LLM layer."""

import asyncio
from contextlib import asynccontextmanager

from straightanswer.core.taxonomy import Taxonomy
from straightanswer.llm.chat import Request, UnreadableReply
from straightanswer.llm.session import Session
from straightanswer.llm.settings import CallOptions, ModelSettings
from straightanswer.store.runs import start_run


def echo(asked):
    return f"ok {asked.user}"


def read(text):
    if not text.startswith("ok "):
        raise UnreadableReply("it does not start with ok")
    return text.removeprefix("ok ")


def served_by(server, title="local:mock", **settings):
    provider, name = title.split(":")
    return ModelSettings(provider=provider, name=name, **{"base_url": server.url} | settings)


@asynccontextmanager
async def job(store, name="job", **options):
    """A session inside a run. The same name takes up the same run."""
    session = Session(store, CallOptions(**options))
    if not session.options.dry_run:
        session.run_id = start_run(
            store, method="test", taxonomy=Taxonomy.default(), inputs=[], settings={}, name=name
        )
    try:
        yield session
    finally:
        await session.close()


async def ask_all(session, settings, texts, read=read, **request):
    """Return each text's value, or the exception that it raised."""
    model = session.model(settings)
    request = {"system": "Be brief.", "stage": "gate", "max_tokens": 100} | request
    asked = (model.ask(Request(user=str(text), **request), read) for text in texts)
    replies = await asyncio.gather(*asked, return_exceptions=True)
    return [getattr(reply, "value", reply) for reply in replies]


def kinds(outcomes):
    return [type(outcome) for outcome in outcomes]


def in_turn(*answers):
    """A script that gives these answers, and then echoes."""
    left = list(answers)
    return lambda asked: left.pop(0) if left else echo(asked)
