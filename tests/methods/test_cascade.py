import pytest
from support.mock_server import Answer, MockServer
from support.packs import answer_pack, pack_sizes, rows
from support.scripted import as_json

from straightanswer.api.calibrate import calibrate
from straightanswer.api.label import Labelling, label
from straightanswer.core.errors import InputError
from straightanswer.methods.triage import Candidate, Triage
from straightanswer.runs.plan import plan_from_flags


def cascade(server, data, settings, **options):
    return Labelling(
        data,
        method="cascade",
        model="local:mock",
        base_url=server.url,
        settings=settings,
        on_note=lambda note: None,
        **options,
    )


def was_sent(result):
    return result.verdict.steps[-1].name == "blend"


def test_triage_ranks_by_gain_per_token_across_chunks():
    cheap, dear, sure = Candidate([0], 1, 100), Candidate([1], 1, 900), Candidate([0, 1], 0.1, 100)
    triage = Triage(share=0.25, tokens=None)
    triage.count([sure])
    triage.count([dear, cheap])
    assert (triage.choose([sure]), triage.choose([dear, cheap])) == (([], []), ([0], []))


def test_the_share_is_of_the_whole_input():
    with MockServer(answer_pack) as server:
        results = list(cascade(server, rows(40), {"share": 0.25}, chunk_items=8))
    assert sum(map(was_sent, results)) == sum(pack_sizes(server)) == 10


def test_a_threshold_sends_what_is_below_it():
    confidences = [result.confidence for result in label(rows(20))]
    threshold = sorted(confidences)[10]
    with MockServer(answer_pack) as server:
        results = list(cascade(server, rows(20), {"threshold": threshold}))
    assert list(map(was_sent, results)) == [each < threshold for each in confidences]


def test_past_the_budget_items_keep_their_local_verdict_and_say_so():
    with MockServer(answer_pack) as server:
        labelling = cascade(server, rows(120), {}, max_tokens_total=6000)
        results = list(labelling)
    kept = [result for result in results if not was_sent(result)]
    assert 0 < len(kept) < 120
    assert all(result.status == "ok" and "budget ran out" in result.explanation for result in kept)
    assert labelling.complete
    assert labelling.spent.total.tokens <= 6000


def test_a_bad_key_is_reported_though_local_verdicts_stand():
    with MockServer(lambda asked: Answer("Bad key", status=401)) as server:
        labelling = cascade(server, rows(5), {"share": 1})
        assert all("local model alone" in result.explanation for result in labelling)
    assert labelling.stopped


def test_any_llm_method_can_be_the_second_opinion():
    with MockServer(lambda asked: as_json("Clarification")) as server:
        results = list(cascade(server, rows(4), {"share": 0.5, "llm": "single"}))
    assert [r.evasion for r in results if r.model == "local:mock"] == ["Clarification"] * 2


@pytest.mark.parametrize("method", ["packed", "cascade"])
def test_calibrate_corrects_a_bias_and_later_runs_use_it(method):
    def biased(asked):
        return answer_pack(asked).replace("General90 Implicit10", "Deflection70 General30")

    with MockServer(biased) as server:
        options = {"method": method, "model": "local:mock", "base_url": server.url}
        done = calibrate(rows(60), **options)
        everything = {"share": 1} if method == "cascade" else {}
        with pytest.warns(UserWarning, match="calibration saved"):
            later = label(rows(3, start=300), settings=everything, **options)
    assert done.after.evasion.macro_f1 > done.before.evasion.macro_f1
    assert later[2].evasion == "General"


def test_calibrate_refuses_before_any_call():
    with MockServer(answer_pack) as server:
        options = {"model": "local:mock", "base_url": server.url}
        with pytest.raises(InputError, match="needs 20 rows"):
            calibrate(rows(5), **options)
        with pytest.raises(InputError, match="no probabilities"):
            calibrate(rows(30), method="staged", **options)
    assert server.calls == 0


def test_an_llm_gets_a_cascade_unless_the_taxonomy_is_another():
    plan = plan_from_flags(model="openai:x", settings={"pack-size": 7, "share": 0.5})
    assert (plan.strategy.type, plan.strategy.llm.pack_size) == ("cascade", 7)
    assert plan_from_flags(model="openai:x", taxonomy="clarity").strategy.type == "packed"


def test_text_that_the_local_model_refuses_is_sent_whatever_the_share():
    row = {
        "question": "Est-ce que le quai 3 va ouvrir dans les prochains mois de cette année ?",
        "answer": "Nous avons hérité de une situation très difficile. Je ne vais pas vous dire "
        "ce que nous ferons pour le budget de la ville dans les années qui viennent.",
    }
    with MockServer(answer_pack) as server:
        (result,) = cascade(server, [row], {"share": 0})
    assert (result.evasion, result.model) == ("Explicit", "local:mock")
