"""A language model that follows a script, in process.

script = Script({"gate": tags("OTHER"), "subdivide": tags("General")})
verdicts = await settings.build(script.context()).label(exchanges)
assert script.stages == ["gate", "subdivide"]
"""

import asyncio
import json
import re
import zlib
from dataclasses import dataclass

from straightanswer.core.taxonomy import Taxonomy
from straightanswer.llm.chat import NeverReadable, Reply, UnreadableReply, estimate_tokens
from straightanswer.llm.settings import ModelSettings
from straightanswer.methods.base import Context
from straightanswer.store.database import Store
from straightanswer.store.entries import Entries

MODEL = {"provider": "local", "name": "scripted", "base-url": "http://127.0.0.1:9/v1"}


def tags(label, confidence="High", analysis="Because.", evidence=""):
    return (
        f"<analysis>{analysis}</analysis><evidence>{evidence}</evidence>"
        f"<confidence>{confidence}</confidence><label>{label}</label>"
    )


def as_json(name, confidence=0.9, explanation="Because.", **more):
    return json.dumps({"name": name, "explanation": explanation, "confidence": confidence, **more})


class Script:
    """Stands in for the LLM session, and records what it is asked.

    A reply is a string, an exception to raise, a list of replies used in turn, a mapping from
    stage or model name to a reply, or a function from the request to a reply. With no script,
    every request gets its own stand-in, as in a dry run.
    """

    def __init__(self, replies=lambda request: request.stand_in, readings=2):
        self.replies = replies
        self.readings = readings
        self.requests = []
        self.embedded = []

    @property
    def stages(self):
        return [request.stage for request in self.requests]

    @property
    def prompts(self):
        return [f"{request.system}\n\n{request.user}" for request in self.requests]

    def context(self, taxonomy=None, **more):
        store = Store(None)
        more.setdefault("entries", Entries(store, None))
        return Context(taxonomy=taxonomy or Taxonomy.default(), store=store, llm=self, **more)

    def model(self, settings=None):
        return ScriptedModel(self, settings or ModelSettings.model_validate(MODEL))

    def embedder(self, settings):
        return self

    async def embed(self, texts):
        """Count words into a few buckets, so that texts with the same words are close."""
        self.embedded.append(list(texts))
        vectors = [[0.0] * 256 for _ in texts]
        for vector, text in zip(vectors, texts, strict=True):
            for word in re.findall(r"\w+", text.lower()):
                vector[zlib.crc32(word.encode()) % 256] += 1
        return vectors

    def reply_to(self, request, model):
        self.requests.append(request)
        reply = self.replies
        while not isinstance(reply, str):
            if isinstance(reply, Exception):
                raise reply
            if isinstance(reply, list):
                reply = reply.pop(0)
            elif isinstance(reply, dict):
                reply = reply[request.stage if request.stage in reply else model]
            else:
                reply = reply(request)
        return reply


@dataclass
class ScriptedModel:
    script: Script
    settings: ModelSettings

    @property
    def identity(self):
        return self.settings.title

    async def ask(self, request, read):
        await asyncio.sleep(0)
        for _ in range(request.readings or self.script.readings):
            text = self.script.reply_to(request, self.settings.name)
            try:
                value = read(text)
            except UnreadableReply as error:
                problem = error
                continue
            sent = estimate_tokens(request.system + request.user)
            call = f"call-{len(self.script.requests)}"
            return Reply(value, call, self.identity, request.stage, sent, estimate_tokens(text))
        raise NeverReadable(str(problem))
