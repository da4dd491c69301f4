import json

import pytest
from support.scripted import MODEL, Script, as_json, tags

from straightanswer.core.errors import InputError
from straightanswer.core.exchange import Exchange
from straightanswer.core.gold import Gold
from straightanswer.core.settings import parse_settings
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.llm.chat import CallPending, estimate_tokens
from straightanswer.methods.prompting.library import Example, Guide, Library
from straightanswer.methods.routes import breakdown
from straightanswer.methods.staged import StagedSettings

EXCHANGE = Exchange.of("Will you resign?", "I will not go into that. Next.")
DECLINING = "Declining to answer"


async def run(replies, exchange=EXCHANGE, taxonomy=None, **keys):
    script = Script(replies)
    settings = parse_settings(StagedSettings, {"model": MODEL, **keys}, "test")
    [verdict] = await settings.build(script.context(taxonomy)).label([exchange])
    return verdict, script


@pytest.mark.parametrize(
    ("gate", "stages", "label"),
    [
        (tags(DECLINING, "High"), ["gate"], DECLINING),
        (tags(DECLINING, "Medium"), ["gate", "review"], "Deflection"),
        (tags("Clarification", "Low"), ["gate", "review"], "Deflection"),
        (tags(DECLINING, "certain"), ["gate", "review"], "Deflection"),
        (tags("OTHER", "High"), ["gate", "subdivide"], "General"),
        (tags("other", "Low"), ["gate", "subdivide"], "General"),
        (tags("Explicit", "High"), ["gate", "subdivide"], "General"),
    ],
)
async def test_each_route(gate, stages, label):
    verdict, script = await run(
        {"gate": gate, "review": tags("Deflection"), "subdivide": tags("General")}
    )
    assert script.stages == [step.name for step in verdict.steps] == stages
    assert (verdict.evasion, verdict.confidence) == (label, None)
    assert {(request.temperature, request.max_tokens) for request in script.requests} == {(0, 1800)}


async def test_the_review_sees_the_prior_and_the_gate_labels_own_material():
    gate = tags("Claims ignorance", "Medium", "A marked thought.")
    verdict, script = await run([gate, tags(DECLINING, "Low", evidence="I will not go into that.")])
    review = script.requests[1]
    assert "A marked thought." in review.user
    assert review.system.count("Label: Claims ignorance\n") == 2
    assert review.system.count("mistaken for") == 3
    assert review.system.count("mistaken for Claims ignorance") == 3
    assert "Declining to answer or General?" not in review.system
    assert (verdict.clarity, verdict.evidence, verdict.unsure) == ("Clear Non-Reply", (0, 24), True)


async def test_the_last_step_has_no_prior_and_no_gate_label(taxonomy):
    verdict, script = await run(
        [tags("OTHER", analysis="A marked thought."), *[tags(DECLINING)] * 2]
    )
    assert "A marked thought." not in script.prompts[1]
    assert not any(label in script.prompts[1] for label in taxonomy.gate)
    assert (verdict.status, verdict.label, len(verdict.steps)) == ("failed", None, 1)


@pytest.mark.parametrize(
    ("keys", "anchors", "boundaries", "guide", "refined"),
    [
        ({}, 6, 10, True, True),
        ({"boundaries": 8}, 6, 8, True, True),
        ({"boundaries": 14}, 6, 14, True, True),
        ({"anchors": 0, "boundaries": 0}, 0, 0, True, True),
        ({"guide": False, "definitions": "basic"}, 6, 10, False, False),
        ({"short": True}, 0, 0, False, False),
        ({"short": True, "anchors": 6}, 6, 0, False, False),
    ],
)
async def test_ablations_change_the_last_prompt(keys, anchors, boundaries, guide, refined):
    _, script = await run([tags("OTHER"), tags("General")], **keys)
    prompt = script.requests[1].system
    assert prompt.count("mistaken for") == boundaries
    assert prompt.count("\nReplied: ") == anchors + boundaries
    assert ("Telling close labels apart" in prompt) == guide
    assert ("a reporter could print" in prompt) == refined


async def test_short_prompts_fit_a_small_context():
    _, script = await run([tags(DECLINING, "Low"), tags("General")], short=True)
    assert max(map(estimate_tokens, script.prompts)) < 500


async def test_without_confidence_any_gate_label_is_final():
    verdict, script = await run([tags(DECLINING, "Low")], confidence=False)
    assert (verdict.label, script.stages) == (DECLINING, ["gate"])


@pytest.mark.parametrize(("stated", "stages"), [(0.95, ["gate"]), (0.7, ["gate", "review"])])
async def test_a_json_gate_routes_by_its_number(stated, stages):
    _, script = await run(
        as_json(DECLINING, stated), model=MODEL | {"response-format": "json_object"}
    )
    assert script.stages == stages


async def test_without_routing_one_call_chooses_among_all_labels():
    verdict, script = await run([tags(DECLINING)], routing=False)
    assert (verdict.label, script.stages) == (DECLINING, ["subdivide"])


async def test_review_votes_are_separate_draws():
    votes = [tags("Explicit"), tags(DECLINING), tags(DECLINING)]
    verdict, script = await run({"gate": tags(DECLINING, "Low"), "review": votes}, votes=3)
    assert (verdict.label, verdict.runner_up, verdict.unsure) == (DECLINING, "Explicit", False)
    assert [(r.sample, r.temperature) for r in script.requests[1:]] == [(n, 0.7) for n in range(3)]


async def test_all_votes_are_queued_in_one_batch_round():
    verdict, script = await run({"gate": tags(DECLINING, "Low"), "review": CallPending()}, votes=3)
    assert (verdict.status, script.stages.count("review")) == ("pending", 3)


async def test_a_taxonomy_without_a_gate_names_the_key():
    with pytest.raises(InputError, match="the key 'gate'"):
        await run([], taxonomy=Taxonomy.named("clarity"))


async def test_a_saved_library_is_used_but_never_on_its_own_exchange(tmp_path):
    sibling = Example(label="Dodging", question=EXCHANGE.question, answer="Leak.", sub_question="?")
    other = Example(label="Dodging", question="Who paid?", answer="Lovely weather.")
    guide = Guide(labels=("dodging", "general"), text="A guide of my own.")
    Library((sibling, other), (guide,)).save(path := tmp_path / "mine.jsonl")
    _, script = await run([tags("OTHER"), tags("General")], library=path, anchors=1)
    prompt = script.prompts[1]
    assert "Lovely weather." in prompt
    assert "Leak." not in prompt
    assert "Dodging or General? A guide of my own." in prompt


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{oops", "line 2.*not valid JSON"),
        ({"label": "Dodgin"}, "line 2: unknown label 'Dodgin'. Did you mean 'Dodging'"),
        ({"label": "Dodging", "type": "boundary"}, "line 2: a boundary needs 'confused_as'"),
        ({"label": ""}, "line 2: "),
        ("[]", "holds no examples"),
    ],
)
def test_a_bad_library_names_the_line(tmp_path, taxonomy, line, message):
    text = line if isinstance(line, str) else json.dumps({"question": "Q", "answer": "A"} | line)
    (path := tmp_path / "bad.jsonl").write_text(f"\n{text}\n")
    with pytest.raises(InputError, match=message):
        Library.load(path, taxonomy)


async def test_the_breakdown_counts_routes_errors_and_calls():
    script = Script(
        {
            "gate": [tags(DECLINING), tags(DECLINING, "Low"), tags("OTHER"), tags("OTHER")],
            "review": tags("Dodging"),
            "subdivide": [tags("General"), tags("Explicit")],
        }
    )
    method = StagedSettings.model_validate({"model": MODEL}).build(script.context())
    verdicts = await method.label([Exchange.of("Why?", f"Reply {n}.") for n in range(4)])
    gold = Gold(("Ambivalent",), (DECLINING, "General"))
    counts = breakdown((verdict, gold) for verdict in verdicts)
    routes = [(row["route"], row["share"], row["error_rate"]) for row in counts.route_rows()]
    assert routes == [("exit", 0.25, 0), ("review", 0.25, 1), ("subdivide", 0.5, 0.5)]
    stages = counts.stage_rows()
    calls = {row["stage"]: row["calls"] for row in stages}
    assert calls == {"gate": 4, "review": 1, "subdivide": 2, "all": 7}
    sent = sum(estimate_tokens(request.system + request.user) for request in script.requests)
    assert stages[-1]["input_per_item"] == round(sent / 4)
