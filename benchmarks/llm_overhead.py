"""CPU time per LLM call beside other clients, and throughput on a slow server.

    python benchmarks/llm_overhead.py [--peers PYTHON]

PYTHON is an interpreter that has litellm and dspy; their pins clash with ours. Every client runs
in a process of its own against one loopback server, and is timed after a warm-up.
"""

import argparse
import asyncio
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import asynccontextmanager
from pathlib import Path

SYSTEM = "Judge whether the answer replies to the question, by the rules that follow. " * 80
USER = "We have looked at many options and will say more in due course. " * 25
REPLY = "The speaker talks about the topic without giving what was asked for. " * 8
IN_FLIGHT = 64


def messages(text):
    return [{"role": "system", "content": SYSTEM}, {"role": "user", "content": text}]


@asynccontextmanager
async def straightanswer(url):
    from straightanswer.core.taxonomy import Taxonomy
    from straightanswer.llm.chat import Request
    from straightanswer.llm.session import Session
    from straightanswer.llm.settings import CallOptions, ModelSettings
    from straightanswer.store.database import Store
    from straightanswer.store.runs import start_run

    with Store.open() as store:
        session = Session(store, CallOptions(concurrency=IN_FLIGHT))
        session.run_id = start_run(
            store, method="benchmark", taxonomy=Taxonomy.default(), inputs=[], settings={}
        )
        model = session.model(ModelSettings(provider="openai", name="gpt-4.1", base_url=url))
        yield lambda text: model.ask(Request(system=SYSTEM, user=text, stage="only"), str)
        await session.close()


@asynccontextmanager
async def openai(url):
    from openai import AsyncOpenAI

    async with AsyncOpenAI(base_url=url) as client:
        yield lambda text: client.chat.completions.create(model="gpt-4.1", messages=messages(text))


@asynccontextmanager
async def litellm(url):
    from litellm import acompletion

    yield lambda text: acompletion("openai/gpt-4.1", messages(text), base_url=url)


@asynccontextmanager
async def dspy(url):
    from dspy import LM
    from dspy.lm15 import Message, Request

    model = LM("openai/gpt-4.1", api_base=url)
    yield lambda text: model.acall(
        Request(model=model.model, system=SYSTEM, messages=(Message.user(text),))
    )


CLIENTS = {client.__name__: client for client in (straightanswer, openai, litellm, dspy)}


async def time_client(name, url, calls):
    async with CLIENTS[name](url) as ask:

        async def work(numbers):
            for number in numbers:
                await ask(f"{USER}{number}")

        async def run(numbers):
            shared = iter(numbers)
            await asyncio.gather(*(work(shared) for _ in range(IN_FLIGHT)))

        await run(range(-IN_FLIGHT, 0))
        cpu, wall = time.process_time(), time.perf_counter()
        await run(range(calls))
        seconds = {"cpu": time.process_time() - cpu, "wall": time.perf_counter() - wall}
    print(json.dumps(seconds))


def measure(python, name, url, calls):
    with tempfile.TemporaryDirectory() as home:
        variables = {
            "PATH": os.environ["PATH"],
            "HOME": home,
            "STRAIGHTANSWER_HOME": home,
            "OPENAI_API_KEY": "unused",
            # Otherwise LiteLLM downloads its price list.
            "LITELLM_LOCAL_MODEL_COST_MAP": "True",
        }
        command = [python, __file__, "--client", name, url, str(calls)]
        done = subprocess.run(command, env=variables, stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout.splitlines()[-1])


def compare(peers, calls, repeats):
    sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
    from support.mock_server import MockServer

    pythons = dict.fromkeys(("straightanswer", "openai"), sys.executable)
    if peers:
        pythons |= dict.fromkeys(("litellm", "dspy"), peers)
    with MockServer(lambda asked: REPLY) as server:
        rounds = [
            {name: measure(python, name, server.url, calls) for name, python in pythons.items()}
            for _ in range(repeats)
        ]
        # Other work on the machine only ever adds time, so the least is the best measure.
        cpu = {name: min(each[name]["cpu"] for each in rounds) for name in pythons}
        for name, seconds in cpu.items():
            ratio = cpu["straightanswer"] / seconds
            print(f"{name:15} {1000 * seconds / calls:5.2f} ms CPU a call; ours / this {ratio:.2f}")
        server.delay = 0.5
        wall = measure(sys.executable, "straightanswer", server.url, calls)["wall"]
    ideal = calls / IN_FLIGHT * server.delay
    print(f"{IN_FLIGHT} in flight, 500 ms a reply: {ideal / wall:.1%} of the ideal throughput")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", metavar="PYTHON")
    parser.add_argument("--calls", type=int, default=20 * IN_FLIGHT)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--client", nargs=3, help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.client:
        name, url, calls = given.client
        asyncio.run(time_client(name, url, int(calls)))
    else:
        compare(given.peers, given.calls, given.repeats)
