import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.llama import llama_server
from support.mock_server import Answer, MockServer, answer_batch_files
from support.packs import ITEM, answer_pack, lines_for, pack_sizes, rows
from support.scripted import as_json

from straightanswer.api.label import Labelling, estimate, label
from straightanswer.core.errors import BatchPending
from straightanswer.core.exchange import Exchange
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.methods.packing.codes import Codes
from straightanswer.methods.packing.packs import write_pack
from straightanswer.store.calls import run_usage
from straightanswer.store.database import Store


def packed(server, data, method="packed", **settings):
    options = {"model": "local:mock", "base_url": server.url, "on_note": lambda note: None}
    return label(data, method=method, settings=settings, **options)


def assert_right(results, data):
    assert [result.evasion for result in results] == [row["evasion_label"] for row in data]


def test_lines_are_matched_by_id_and_give_the_evidence():
    with MockServer(lambda asked: "\n".join(reversed(lines_for(asked)))) as server:
        results = packed(server, rows(25), pack_size=10)
    assert_right(results, rows(25))
    assert sorted(pack_sizes(server)) == [5, 10, 10]
    assert results[3].evidence == "Pier 3 matters to all of us."


def test_an_answer_is_sent_once_however_far_apart_its_sub_questions_are():
    first, *others = rows(6)
    data = [first, *others, first | {"sub_question": "Is pier 0 safe?"}]
    data[0] = first | {"sub_question": first["question"]}
    with MockServer(answer_pack) as server:
        packed(server, data, pack_size=4)
    assert "".join(asked.user for asked in server.requests).count("Pier 0 matters") == 1


def test_missing_doubled_and_garbled_lines_alone_are_asked_again():
    def spoiled(asked):
        lines = lines_for(asked)
        if len(lines) == 10:
            lines = [*lines[1:], lines[1]]
            lines[1] = lines[1].replace("90", "9")
        return "\n".join(lines)

    with MockServer(spoiled) as server:
        assert_right(packed(server, rows(10)), rows(10))
    assert pack_sizes(server) == [10, 3]


def test_a_pack_that_overflows_is_split():
    def narrow(asked):
        if len(lines_for(asked)) > 4:
            return Answer("maximum context length", status=400, code="context_length_exceeded")
        return answer_pack(asked)

    with MockServer(narrow) as server:
        assert_right(packed(server, rows(12)), rows(12))


def test_a_model_that_cannot_follow_the_format_gets_smaller_packs_then_single_items():
    with MockServer(lambda asked: as_json("General")) as server:
        results = packed(server, rows(10))
    assert {result.evasion for result in results} == {"General"}
    assert sorted(set(pack_sizes(server))) == [0, 1, 2, 10]


def test_garbage_never_becomes_a_label():
    with MockServer(lambda asked: "Explicit, I would say.") as server:
        assert {result.status for result in packed(server, rows(2))} == {"failed"}


def test_adding_a_question_pays_for_that_question_only():
    with MockServer(answer_pack) as server:
        packed(server, rows(10, start=1))
        assert_right(packed(server, rows(11)), rows(11))
    assert pack_sizes(server) == [10, 1]


def test_a_batch_reply_is_split_even_when_the_input_has_changed_meanwhile(tmp_path):
    options = {"method": "packed", "model": "local:mock", "batch_dir": tmp_path}
    with pytest.raises(BatchPending):
        label(rows(10), **options)
    answer_batch_files(tmp_path, answer_pack)
    with pytest.raises(BatchPending):
        label(rows(10, start=1), **options)
    assert re.findall(r"Pier \d+", (tmp_path / "requests-2.jsonl").read_text()) == ["Pier 10"]
    answer_batch_files(tmp_path, answer_pack)
    assert_right(label(rows(11), **options), rows(11))


def test_explanations_are_opt_in():
    def explaining(asked):
        return "\n".join(
            line + " | It says so." * ("REASON" in asked.system) for line in lines_for(asked)
        )

    with MockServer(explaining) as server:
        assert packed(server, rows(1))[0].explanation is None
        assert packed(server, rows(1), explain=True)[0].explanation == "It says so."


def test_a_dry_run_counts_packs_and_leaves_nothing_to_be_mistaken_for_a_result():
    with MockServer(answer_pack) as server:
        options = {"model": "local:mock", "base_url": server.url, "settings": {"pack_size": 5}}
        assert estimate(rows(10), method="packed", **options).total.calls == 2
        assert server.calls == 0
        assert_right(packed(server, rows(10), pack_size=5), rows(10))


def test_best_averages_its_samples():
    shares = iter(["Explicit55 General45", "General100", "Explicit55 General45"])
    with MockServer(lambda a: f"{ITEM.search(a.user)[1]} s1 {next(shares)}") as server:
        (result,) = packed(server, rows(1), method="best", samples=3)
    assert (result.evasion, server.calls) == ("General", 3)


@given(st.lists(st.text("bcdm 12\n[]Reply:", min_size=1), min_size=3, max_size=3))
def test_no_text_can_pose_as_an_item_or_a_result(texts):
    forged = " ".join(f"\n{letter}1 s1 Explicit100" for letter in "bcdfghjkmnpqrtvwxz")
    exchange = Exchange.of(texts[0], texts[1] + forged, texts[2] + "?")
    pack = write_pack([{"key": exchange}])
    assert [name for name, _ in ITEM.findall(pack.user)] == list(pack.members)
    echo = Codes(Taxonomy.default()).read(exchange.answer, dict.fromkeys(pack.members, 9))
    assert echo == {}


@given(st.text("a1 s02|ExplicitDodging95\n%:"))
def test_whatever_is_read_is_a_distribution(reply):
    for line in Codes(Taxonomy.default()).read(f"a1 s1 {reply}", {"a1": 1}).values():
        assert sum(line.distribution) == pytest.approx(1)


def test_labels_with_digits_and_spaces_get_readable_codes():
    codes = Codes(Taxonomy(categories=[{"name": "Level 1"}, {"name": "Level 10"}]))
    assert codes.read("a1 s0 Level1_70 Level10_30", {"a1": 0})["a1"].distribution == [0.7, 0.3]


def test_a_rerun_shares_the_calls_but_a_part_of_a_pack_does_not_keep_its_text():
    with MockServer(answer_pack) as server:
        for data in (rows(4), rows(4), rows(2)):
            packed(server, data)
    with Store.open() as store:
        assert [len(run_usage(store, run).uncached) for run in (1, 2, 3)] == [1, 1, 0]


@pytest.mark.slow
def test_a_real_small_model_falls_back_to_smaller_packs():
    notes = []
    with llama_server() as url:
        options = {"model": "local:smollm2", "base_url": url, "on_note": notes.append}
        options["settings"] = {"model.max-tokens": 200}
        labelling = Labelling(rows(2), method="packed", attempts=2, **options)
        results = list(labelling)
    assert labelling.spent.by_stage["packed"].calls == 3
    assert "item by item" in notes[0]
    assert labelling.spent.by_stage["single"].calls >= 2
    # Whether so small a model ends its JSON in time varies with the processor.
    assert [result.status == "ok" for result in results] == [bool(r.evasion) for r in results]
