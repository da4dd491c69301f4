import pytest
from hypothesis import given
from hypothesis import strategies as st

from straightanswer.core.errors import InputError
from straightanswer.core.exchange import Exchange, Item, Passage
from straightanswer.core.files import replacing
from straightanswer.core.gold import gold_of
from straightanswer.core.outcome import outcome
from straightanswer.core.result import ROW_FIELDS, Correction, Result
from straightanswer.core.sentences import sentence_spans
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.core.verdict import Verdict

PANEL = Exchange.of(
    "Ada, when does it ship?",
    "Over to Bo. In May.",
    respondent="Ada",
    passages=(Passage(0, 11, "Ada", location="line 2"), Passage(12, 19, "Bo", location="line 3")),
)


def result_of(taxonomy, label, evidence=None, exchange=PANEL, columns=None):
    verdict = Verdict(clarity=taxonomy.parents[label], evasion=label, evidence=evidence)
    return Result.build(Item(exchange, columns or {}), verdict, "local", taxonomy)


def test_on_a_panel_the_answer_is_credited_to_whoever_gave_it(taxonomy):
    result = result_of(taxonomy, "Explicit", (12, 19))
    assert (result.respondent, result.evidence_location) == ("Bo", "line 3")


def test_on_a_panel_a_non_answer_stays_with_who_was_asked(taxonomy):
    result = result_of(taxonomy, "Dodging", (12, 19))
    assert (result.respondent, result.evidence_speaker) == ("Ada", "Bo")


def test_evidence_stops_where_another_speaker_starts(taxonomy):
    assert result_of(taxonomy, "Explicit", (0, 19)).evidence == "Over to Bo."


def test_a_carried_column_never_overwrites_a_field_or_another_column(taxonomy):
    row = result_of(taxonomy, "Explicit", columns={"status": 1, "input_status": 2}).to_row()
    assert list(row)[: len(ROW_FIELDS)] == list(ROW_FIELDS)
    assert (row["status"], row["input_status"], row["input_input_status"]) == ("ok", 2, 1)


def test_a_correction_keeps_the_models_labels(taxonomy):
    result = result_of(taxonomy, "Dodging").corrected(
        Correction(reviewer="Kim", label="Explicit"), taxonomy
    )
    assert (result.clarity, result.labelled_by) == ("Clear Reply", "person")
    assert (result.model_clarity, result.model_evasion) == ("Ambivalent", "Dodging")


def test_an_interrupted_exchange_is_not_counted_as_unanswered(taxonomy):
    cut_off = Exchange.of("Why?", "Well, I --", interrupted=True)
    assert outcome(result_of(taxonomy, "Dodging", exchange=cut_off), taxonomy) == "interrupted"


def test_gold_is_read_however_it_is_spelled(taxonomy):
    columns = {"Annotator 1": "dodging", "annotator2": "PARTIAL", "annotator_id": "85"}
    gold = gold_of(Item(PANEL, columns), taxonomy)
    assert gold.evasion == ("Dodging", "Partial/half-answer")
    assert gold.clarity == ("Ambivalent", "Ambivalent")


def test_an_unknown_gold_label_names_the_nearest(taxonomy):
    with pytest.raises(InputError, match="Did you mean 'Dodging'"):
        gold_of(Item(PANEL, {"evasion_label": "Doging"}), taxonomy)


def test_a_taxonomy_mistake_names_the_file_the_key_and_the_fix(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text("categories:\n  - {name: A, descripton: x}\n  - {name: B}\n")
    with pytest.raises(InputError, match=r"mine.yaml: categories.0: .*Did you mean 'description'"):
        Taxonomy.named(path)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "out.csv"
    path.write_text("old")
    with pytest.raises(RuntimeError), replacing(path) as partial:
        partial.write_text("half")
        raise RuntimeError
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out.csv", "old")]


@given(st.text(st.sampled_from([*"ab AB.?!\"'\n—é1", "Mr. ", "😀"]).map(lambda s: s[0])))
def test_sentences_are_in_order_and_lose_only_space(text):
    spans = sentence_spans(text)
    assert spans == sorted(spans)
    assert "".join("".join(text[a:b] for a, b in spans).split()) == "".join(text.split())
