import re
from html import unescape
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.made_results import ATTACK, made

from straightanswer.core.exchange import Exchange, Passage
from straightanswer.core.result import Correction
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.methods.accuracy import measured_accuracy
from straightanswer.report.html import contents, write_report
from straightanswer.report.html.quotes import paragraphs
from straightanswer.report.html.tones import tones


def render_report(results, taxonomy, **options):
    with TemporaryDirectory() as folder:
        write_report(results, path := Path(folder, "report.html"), taxonomy, **options)
        return path.read_text(encoding="utf-8")


def text_of(page, tag="main"):
    inside = re.search(rf"<{tag}>(.*?)</{tag}>", page, re.S)[1]
    return " ".join(unescape(re.sub(r"<[^>]+>", "", inside)).split())


def read(*results, tag="main"):
    return text_of(render_report(results, Taxonomy.default()), tag)


def test_the_report_names_its_method_and_what_it_measured():
    text = read(made(respondent="Mayor Lee"))
    assert "Questions to Mayor Lee" in text
    assert "Method local, model toy" in text
    assert measured_accuracy("local", "toy") in text
    assert "No person has checked them" in text


def test_a_quote_has_its_neighbours_and_its_citation():
    answer = "One is far. Two is near. We will not cut it. Four is near. Five is far."
    result = made(answer=answer, evidence="cut it", respondent="Lee", location="line 4")
    assert read(result, tag="blockquote") == (
        "Question: “Will fares rise?” "
        "Lee: “[…] Two is near. We will not cut it. Four is near. […]” Source: talk.txt, line 4"
    )


def test_a_quote_marks_removed_words_and_another_speaker():
    passages = (Passage(0, 7, "Lee"), Passage(8, 17, "Lee", after_gap=True), Passage(18, 24, "Roy"))
    result = made(answer="It may. It could. Never.", evidence="It could.", passages=passages)
    quote = read(result, tag="blockquote")
    assert "Lee: “It may.” [words left out] Lee: “It could.” Roy: “Never.”" in quote


def test_a_reworded_question_is_not_put_in_quotation_marks():
    quote = read(made(sub_question="Are fares going up?"), tag="blockquote")
    assert "in paraphrase: Are fares going up?" in quote


@given(st.text("ab .\n", max_size=40), st.lists(st.tuples(st.integers(0, 40), st.integers(0, 40))))
def test_overlapping_highlights_lose_and_repeat_no_text(answer, ends):
    spans = {key: (min(pair), max(pair)) for key, pair in enumerate(ends)}
    [stretch] = paragraphs(Exchange.of("Why?", answer), spans)
    assert "".join(piece.text for piece in stretch.pieces) == answer.strip()


@pytest.mark.parametrize(
    ("label", "last", "never"),
    [
        ("Declining to answer", {}, True),
        ("Dodging", {"verdict": {"unsure": True}}, False),
        ("Dodging", {"interrupted": True}, False),
        ("General", {}, False),
        (None, {}, False),
    ],
)
def test_never_answered_needs_every_attempt_confidently_unanswered(label, last, never):
    tries = [made("Deflection", f"Try {turn}?", turn=turn, thread=1) for turn in (1, 2)]
    text = read(*tries, made(label, "Try 3?", turn=3, thread=1, **last))
    assert "Asked three times" in text
    assert ("Asked three times, never answered" in text) == never


def test_neither_sub_questions_nor_other_files_count_as_attempts():
    parts = [
        made("Dodging", "Who? Why?", sub_question=q, turn=1, thread=1) for q in ("Who?", "Why?")
    ]
    assert "Asked " not in read(*parts, made("Dodging", turn=2, thread=1, source="other.txt"))


def test_an_unsure_label_shows_its_runner_up():
    text = read(made("Dodging", verdict={"unsure": True, "runner_up": "General"}))
    assert "Best guess: Dodging (not answered). Runner-up: General (partly or vaguely)." in text


def test_the_chance_shown_is_that_of_the_plain_word():
    probabilities = {"Dodging": 0.5, "Deflection": 0.2, "General": 0.3}
    text = read(made("Dodging", verdict={"probabilities": probabilities, "confidence": 1.0}))
    assert "not answered model 70% sure" in text


def test_scores_use_the_models_label_and_never_the_correction(taxonomy):
    wrong = made("General", "When?", columns={"evasion_label": "Dodging"})
    fixed = wrong.corrected(Correction(reviewer="Ada", label="Dodging"), taxonomy)
    text = read(made(columns={"evasion_label": "Explicit"}), fixed)
    assert "accuracy 0.500" in text
    assert "Confusion matrix" in text
    assert "The errors: 1" in text
    assert "Corrected by Ada. The model said General." in text


def test_unreadable_gold_costs_only_the_scores():
    text = read(made(columns={"evasion_label": "Waffle"}))
    assert "unknown label 'Waffle'" in text
    assert "They will, in April." in text


def test_past_the_limit_the_report_is_a_summary_that_points_to_the_app(
    monkeypatch, tmp_path, taxonomy
):
    monkeypatch.setattr(contents, "MOST_EXCHANGES", 10)
    results = (made(question=f"Question {number}?") for number in range(300))
    assert write_report(results, tmp_path / "report.html", taxonomy) == 300
    text = text_of((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert "300 100% answered" in text
    assert "straightanswer serve" in text
    assert "They will" not in text


def test_percentages_wait_for_enough_questions():
    assert "%" not in read(made(), made("Dodging", "When?"))


def test_folders_on_the_users_disk_stay_out_of_the_report(taxonomy):
    assert "leaks" not in render_report([made(source="/home/ada/leaks/talk.txt")], taxonomy)


def test_text_in_every_field_stays_text(taxonomy):
    facts = dict.fromkeys(("asker", "respondent", "location", "date", "section", "source"), ATTACK)
    result = made("Dodging", ATTACK, ATTACK, verdict={"explanation": ATTACK}, **facts)
    fixed = result.corrected(
        Correction(reviewer=ATTACK, label="General", sub_question=ATTACK), taxonomy
    )
    page = render_report([result, fixed, made(respondent="Lee")], taxonomy, title=ATTACK)
    assert page.count("<script") == 1
    assert "<img" not in page
    assert ATTACK in text_of(page)


def test_a_users_own_labels_get_colours_of_no_rank():
    own = Taxonomy(categories=[{"name": "Evasive"}, {"name": "Direct"}])
    assert [tones(own)[label] for label in own.labels] == ["a", "b"]


def test_an_empty_run_still_has_a_report():
    assert "There are no questions" in read()
