import asyncio

import pytest
from support.asking import ask_all, echo, job, kinds, served_by
from support.mock_server import FAULTS, Answer

from straightanswer.core.errors import InputError
from straightanswer.llm.chat import CallsStopped


def at_full_length(asked):
    return echo(asked).ljust(396)


@pytest.mark.parametrize("cap", [{"max_tokens_total": 1000}, {"max_cost": 0.001}])
async def test_calls_in_flight_cannot_pass_a_cap(store, server, cap):
    server.script, server.delay = at_full_length, 0.02
    settings = served_by(server, input_price=1, output_price=1)
    async with job(store, concurrency=32, **cap) as session:
        outcomes = await ask_all(session, settings, range(50))
    assert 800 < session.spent.total.tokens <= 1000
    assert session.spent.total.calls == server.calls == kinds(outcomes).count(str)
    assert set(kinds(outcomes)) == {str, CallsStopped}
    assert "is reached" in session.stopped

    async with job(store) as session:
        assert kinds(await ask_all(session, settings, range(50))) == [str] * 50
    assert server.calls == 50


async def test_a_cap_waits_for_calls_in_flight_before_it_stops(store, server):
    async with job(store, max_tokens_total=400) as session:
        assert kinds(await ask_all(session, served_by(server), range(20))) == [str] * 20
    assert session.remaining() == (400 - session.spent.total.tokens, None)
    assert not session.stopped


async def test_a_call_that_timed_out_counts_against_the_cap(store, server):
    server.script = lambda asked: FAULTS["timeout"]
    async with job(store, max_tokens_total=300, timeout=0.3) as session:
        assert kinds(await ask_all(session, served_by(server), "a")) == [CallsStopped]
    assert server.calls == 1


@pytest.mark.parametrize("title", ["local:mock", "openai:never-heard-of"])
async def test_an_unknown_price_is_not_zero(store, server, title):
    async with job(store, max_cost=5) as session:
        assert session.price(served_by(server, title), 1000, 1000) is None
        with pytest.raises(InputError, match=r"input-price.*--max-tokens-total"):
            session.model(served_by(server, title))


async def test_tokens_that_a_server_does_not_report_are_estimated(store, server):
    server.script = lambda asked: Answer(echo(asked), usage=False)
    async with job(store) as session:
        await ask_all(session, served_by(server), ["word " * 80])
    assert session.spent.total.estimated == 1
    assert 200 <= session.spent.total.tokens <= 220


async def test_a_dry_run_counts_what_is_missing_and_touches_nothing(store, server):
    settings = served_by(server, input_price=1, output_price=2)
    async with job(store) as session:
        await ask_all(session, settings, "a")
    before = list(store.db.iterdump())
    async with job(store, dry_run=True) as session:
        values = await ask_all(session, settings, "abbc", stand_in="ok ?", expected_tokens=10)
    assert values == ["a", "?", "?", "?"]
    estimate = session.estimate
    assert (estimate.prompt, estimate.stored, estimate.total.calls) == ("Be brief.\n\na", 1, 2)
    assert estimate.by_stage["gate"].output_tokens == 20
    assert estimate.total.cost == pytest.approx((estimate.total.input_tokens + 40) / 1e6)
    assert estimate.at_most.output_tokens == 200
    assert (server.calls, list(store.db.iterdump())) == (1, before)


async def test_batches_are_priced_at_half(store, server):
    settings = served_by(server, "openai:gpt-4.1")
    async with job(store) as live, job(store, batch=True) as batched:
        assert batched.price(settings, 1000, 100) == pytest.approx(
            live.price(settings, 1000, 100) / 2
        )


async def test_a_capped_job_finishes_the_items_that_it_began(store, server):
    async def both_steps(number):
        await ask_all(session, served_by(server), [number])
        return (await ask_all(session, served_by(server), [f"{number}b"], stage="review"))[0]

    server.script = at_full_length
    async with job(store, concurrency=2, max_tokens_total=2200) as session:
        outcomes = await asyncio.gather(*map(both_steps, range(100)))
    assert server.calls == 20
    assert kinds(outcomes).count(str) >= 8
