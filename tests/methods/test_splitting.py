import pytest
from support.scripted import Script

from straightanswer.core.exchange import Exchange, Item
from straightanswer.llm.chat import CallPending
from straightanswer.methods.splitting import split_turns

TURN, ANSWER = "The dam is late. Why? And who pays?", "A private remark."
REPLY = '{"sub_questions": ["Why is the dam late?", "And who pays for the dam?"]}'
BY_RULES = [
    Item(Exchange.of(TURN, ANSWER, text, turn=1, thread=thread))
    for thread, text in enumerate(["Why is it late?", "And who pays?"])
]


async def test_a_turn_takes_one_call_and_its_answer_is_not_sent():
    script = Script(REPLY)
    exchanges = [item.exchange for item, _ in await split_turns(BY_RULES, script.model())]
    assert exchanges == [
        Exchange.of(TURN, ANSWER, "Why is the dam late?", turn=1, thread=0),
        Exchange.of(TURN, ANSWER, "And who pays for the dam?", turn=1, thread=1),
    ]
    assert len(script.prompts) == 1
    assert ANSWER not in script.prompts[0]


async def test_table_rows_keep_their_columns_and_their_own_sub_questions():
    whole = Item(Exchange.of(TURN, ANSWER), {"year": 1999})
    own = Item(Exchange.of(TURN, ANSWER, "Why?"), {"evasion_label": "Dodging"})
    split = await split_turns([whole, whole, own], Script(REPLY).model())
    assert [item.columns for item, _ in split[:4]] == [whole.columns] * 4
    assert split[4:] == [(own, None)]


@pytest.mark.parametrize(
    ("reply", "status"), [(CallPending(), "pending"), ("No idea.", "failed"), ('[" "]', "failed")]
)
async def test_a_turn_that_is_not_split_loses_no_item(reply, status):
    split = await split_turns(BY_RULES, Script(reply).model())
    assert [(item, verdict.status) for item, verdict in split] == [(i, status) for i in BY_RULES]


async def test_a_dry_run_assumes_the_sub_questions_it_has():
    assert await split_turns(BY_RULES, Script().model()) == [(item, None) for item in BY_RULES]
