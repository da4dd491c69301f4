import csv
import re
from importlib.resources import files

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.transcripts import GUEST, HOST, PAIRS, pairs, read, reasons, roles, written

from straightanswer.core.errors import InputError
from straightanswer.reading.transcript import (
    NoQuestions,
    Turn,
    split_question,
    transcript_from_turns,
)

OPENING = written("{name}: {text}\n", "NORA", "MAYOR")
LONG = "We have looked at that with great care, and the council will decide on it in the spring."


def after_opening(text):
    """Read turns that follow three plain exchanges, which settle the roles."""
    return read(OPENING + text).exchanges[len(PAIRS) :]


@pytest.mark.parametrize(
    ("turn", "expected"),
    [
        ("Thanks. Will it open? And who pays?", ["Will it open?", "And who pays?"]),
        (
            "Is that fair, and what will you do about it?",
            ["Is that fair", "and what will you do about it?"],
        ),
        ("Is it shut? Or is it open?", ["Is it shut? Or is it open?"]),
        (
            "Will fares rise? Will fares rise this year?",
            ["Will fares rise? Will fares rise this year?"],
        ),
        (
            "Will fares rise in May? Will wages rise in June?",
            ["Will fares rise in May?", "Will wages rise in June?"],
        ),
        ("Did they help? No. So what will you do?", ["So what will you do?"]),
        ('She asked, "Who pays?" Do you know?', ["Do you know?"]),
        ("It is late, right? So when does it open?", ["So when does it open?"]),
        ("You signed it. Correct?", ["You signed it. Correct?"]),
        ("Can I ask about the bridge? When does it open?", ["When does it open?"]),
        ("Can I ask whether it will open?", ["Can I ask whether it will open?"]),
        ("I wonder if you could explain the delay.", ["I wonder if you could explain the delay."]),
        ("Walk us through the vote.", ["Walk us through the vote."]),
        ("so how did you get into politics", ["so how did you get into politics"]),
        ("They say it leaks. Is that true?", ["They say it leaks. Is that true?"]),
        ("When will it open? Is it soon?", ["When will it open? Is it soon?"]),
        ("May I congratulate the mayor on her win? Who pays?", ["Who pays?"]),
        ("And she was like, is it shut? Who pays?", ["Who pays?"]),
        ("How are you? Can you hear me? Thank you.", []),
        ("What matters is the bridge. When it rains, we wait.", []),
    ],
)
def test_sub_questions(turn, expected):
    assert split_question(turn) == expected


def test_a_question_broken_by_cross_talk_is_put_together_and_marked():
    (found,) = after_opening(
        f"NORA: Did you know that ...\nMAYOR: The people who ...\n(CROSSTALK)\n"
        f"NORA: ... the pier was rotten?\nMAYOR: {LONG}"
    )
    assert (found.sub_question, found.answer) == (
        "Did you know that ... ... the pier was rotten?",
        LONG,
    )
    assert found.interrupted


def test_a_cut_off_answer_is_marked_and_its_follow_up_shares_the_thread():
    cut, pressed, other = after_opening(
        f"NORA: Will taxes rise?\nMAYOR: What we found was —\nNORA: But will they rise?\n"
        f"MAYOR: {LONG}\nNORA: Who runs the library?\nMAYOR: {LONG}"
    )
    assert [cut.interrupted, pressed.interrupted] == [True, False]
    assert cut.thread == pressed.thread != other.thread


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        (f"NORA: Will taxes rise? Or —\nMAYOR: {LONG}", [False]),
        (
            f"NORA: Will taxes rise? And will the ferry fares go up by —\nMAYOR: {LONG}",
            [False, True],
        ),
        (f"NORA: Will taxes rise?\nMAYOR: {LONG} And the —\nNORA: But —\nMAYOR: {LONG}", [False]),
        (f"NORA: Will taxes rise?\nMAYOR: {LONG} {LONG} So —", [False]),
        (f"NORA: Will taxes rise?\nMAYOR: {LONG} {LONG} What we found —", [True]),
        ("NORA: Will taxes rise?\nMAYOR: Look at the figures.\n(CROSSTALK)", [True]),
    ],
)
def test_interrupted_means_that_the_question_or_the_answer_was_left_unfinished(text, flags):
    assert [found.interrupted for found in after_opening(text)] == flags


def test_an_answer_that_starts_before_the_question_ends_is_kept_whole():
    (found,) = after_opening(
        "NORA: You would sign it again —\nMAYOR: Absolutely.\nNORA: — tomorrow?\nMAYOR: It works."
    )
    assert (found.sub_question, found.answer) == (
        "You would sign it again — — tomorrow?",
        "Absolutely. It works.",
    )


def test_the_reply_to_a_later_remark_is_not_part_of_the_answer():
    first, second = after_opening(
        f"NORA: Will taxes rise?\nMAYOR: {LONG} And the —\nNORA: But the harbour is bankrupt.\n"
        "MAYOR: That is nonsense."
    )
    assert (first.answer, second.sub_question) == (
        f"{LONG} And the —",
        "But the harbour is bankrupt.",
    )


def test_a_file_with_no_questions_still_gives_its_speakers():
    with pytest.raises(NoQuestions, match=r"^talk\.txt: no question") as refusal:
        read(f"ANN: {LONG}\nBEN: {LONG}\nANN: {LONG}\nBEN: {LONG}")
    assert {speaker.name for speaker in refusal.value.speakers} == {"ANN", "BEN"}


def test_the_answer_after_a_clarification_is_kept():
    (found,) = after_opening(
        f"NORA: Is it cancelled?\nMAYOR: Which scheme?\nNORA: The sea wall.\nMAYOR: {LONG}"
    )
    assert found.answer == f"Which scheme? {LONG}"


def test_a_challenge_is_a_question_and_a_remark_is_not():
    remark = "I walked along the harbour this morning before the programme. " * 3
    (found,) = after_opening(
        f"NORA: But you promised it would open.\nMAYOR: {LONG}\nNORA: {remark}\n"
        f"MAYOR: It is lovely in June."
    )
    assert (found.sub_question, found.answer) == ("But you promised it would open.", LONG)


def test_a_played_clip_is_not_the_guests_answer():
    (found,) = after_opening(
        f"NORA: Listen to this.\n(BEGIN VIDEO CLIP)\nMAYOR: It will never shut. Why would it?\n"
        f"(END VIDEO CLIP)\nNORA: Were you wrong?\nMAYOR: {LONG}"
    )
    assert (found.question, found.answer) == ("Listen to this. Were you wrong?", LONG)


def test_of_two_reporters_only_the_one_answered_is_paired():
    transcript = read(
        f"Q: Is the pier safe?\nQ: Will fares rise?\nMR. REED: {LONG}\n\nGo ahead, Ann.\n"
        f"Q: Who pays?\nMR. REED: We do."
    )
    assert pairs(transcript) == [("Will fares rise?", LONG), ("Who pays?", "We do.")]
    assert reasons(transcript)["Is the pier safe?"] == "no reply followed"


HEARING = f"""
    The Chairman. The committee will come to order. The gentlelady from Ohio is recognized.
    Ms. Lowe. Thank you. Mr. Reed, as Dr. Tan said, fares are high. Will they fall?
    Mr. Reed. {LONG}
    Ms. Lowe. Dr. Tan?
    Dr. Tan. Yes, they will fall by a tenth within the year, on every route that we have studied.
    Ms. Lowe. And who will pay for the new boats?
    The Chairman. The gentlelady's time has expired. The gentleman from Iowa.
    Mr. Osei. I have long loved the sea, and I have nothing to ask today. I yield back.
    The Chairman. Dr. Tan, is the pier safe?
    Mr. Reed. I can take that. It was inspected in May and found to be sound in every respect.
    Dr. Tan. I have not seen the report.
"""


def test_a_panel_is_judged_once_and_the_person_asked_is_the_respondent():
    transcript = read(HEARING)
    first, second = transcript.exchanges
    assert first.respondent == "Mr. Reed"
    assert [(part.speaker, part.after_gap) for part in first.passages] == [
        ("Mr. Reed", False),
        ("Dr. Tan", True),
    ]
    assert (second.asker, second.respondent) == ("The Chairman", "Dr. Tan")
    assert reasons(transcript)["And who will pay for the new boats?"] == "no reply followed"


def test_naming_one_panellist_never_gives_them_a_colleagues_question():
    text = HEARING.replace("Dr. Tan. I have", "Ms. Lowe. Is it insured?\n    Dr. Tan. I have")
    assert [found.sub_question for found in read(text, respondents=["tan"]).exchanges] == [
        "Is it insured?"
    ]


@pytest.mark.parametrize(
    "asked",
    [
        "NORA: Ms. Reyes, will there be a refund?\nMAYOR: Lucia can take that.",
        "NORA: Ms. Reyes, will there be a refund?\nMAYOR: Good question.",
        "NORA: Ms. Reyes, will there be a refund?",
        "NORA: Will there be a refund?\nMAYOR: I'll let Lucia answer that one.",
    ],
)
def test_a_panellist_who_speaks_once_and_briefly_keeps_her_answer(asked):
    answer = "Yes. Every home gets thirty pounds off its next bill."
    found = read(f"{OPENING}{asked}\nLUCIA REYES: {answer}\n").exchanges[-1]
    assert found.answer.endswith(answer)
    assert found.passages[-1].speaker == "LUCIA REYES"
    assert found.respondent == "LUCIA REYES" or "Ms. Reyes" not in asked


def test_the_user_can_swap_the_roles():
    text = written("{name}: {text}\n") + f"{GUEST}: Have you seen it?\n{HOST}: Not yet."
    (found,) = read(text, respondents=["quill"], askers=["Mr. Brandt"]).exchanges
    assert (found.respondent, found.answer) == (HOST, "Not yet.")


def test_an_unknown_respondent_gets_the_list_of_speakers():
    with pytest.raises(InputError, match=f"Okafor.*{HOST}, {GUEST}"):
        read(written("{name}: {text}\n"), respondents=["Okafor"])


def test_doubt_about_the_roles_is_said():
    chat = (
        f"ANN: Do you sail?\nBEN: {LONG}\nANN: Good.\nBEN: Do you swim?\nANN: {LONG}\nBEN: Good.\n"
        * 2
    )
    assert "Unsure of the roles" in read(chat).notes[0]
    assert not read(OPENING).notes


def test_rows_of_a_table_are_joined_less_an_embedded_header():
    rows = [
        ("ANN", "Is it shut?"),
        ("BEN", "It is Town Hall Briefing FINAL shut."),
        (None, "For now."),
    ] * 3
    transcript = transcript_from_turns(
        [Turn(*row, f"row {n}") for n, row in enumerate(rows)], "t.csv"
    )
    assert pairs(transcript) == [("Is it shut?", "It is shut. For now.")] * 3
    assert transcript.exchanges[0].passage_at(14).location == "row 2"


def test_the_sample_interview():
    transcript = read((files("straightanswer") / "samples/interview.txt").read_bytes())
    assert len(transcript.exchanges) == 12
    assert roles(transcript) == {"MAYOR BRANDT": "respondent", "NORA QUILL": "asker"}


SAID = [
    "Why is it shut?",
    "Right.",
    "Thank you.",
    "We will —",
    "— in May.",
    LONG,
    "Objection.",
    "Ben?",
    "Yes.",
    "So you lied.",
    "Go ahead.",
]


@given(st.lists(st.tuples(st.sampled_from(["Q", "ANN", "BEN", "OPERATOR"]), st.sampled_from(SAID))))
def test_no_word_is_lost_or_put_in_another_mouth(turns):
    text = OPENING + "".join(f"{who}: {said}\n" for who, said in turns)
    lines = [line.split(": ", 1) for line in text.splitlines()]
    transcript = read(text)
    kept = [entry.text for entry in transcript.left_out]
    for found in {found.turn: found for found in transcript.exchanges}.values():
        kept += [found.question, found.answer]
        assert found.sub_question in found.question
        for part in found.passages:
            who, said = lines[int(part.location.split()[1]) - 1]
            assert (who, said) == (part.speaker, found.answer[part.start : part.end].strip())
    assert sorted(" ".join(kept).split()) == sorted(" ".join(said for _, said in lines).split())


PIECES = [
    *"QA:.?-—()[]<>*|\t\f\n\n\n 1",
    "ANN: ",
    "Mr. Lee. ",
    "0:01",
    " --> ",
    "<v B>",
    "<p>",
    "Why",
    "BY MR. X:",
    "**",
    ">> ",
    "(END CLIP)",
    "(COMMERCIAL BREAK)",
    "é\u0130",
]


@given(
    st.lists(st.sampled_from(PIECES), max_size=60),
    st.sampled_from(["txt", "md", "html", "vtt", "xml"]),
)
def test_odd_text_is_read_or_refused_but_never_crashes(pieces, suffix):
    try:
        assert read("".join(pieces), f"odd.{suffix}").exchanges
    except InputError as error:
        assert str(error).startswith(f"odd.{suffix}: ")


def test_real_transcripts_give_their_respondents(shared):
    folder, matched = shared / "transcripts", 0
    with (folder / "manifest.csv").open(encoding="utf-8") as manifest:
        listed = [
            row
            for row in csv.DictReader(manifest)
            if row["respondents"] and not row["file"].endswith(".csv")
        ]
    for row in listed:
        data, expected = (folder / row["file"]).read_bytes(), row["respondents"].split(";")
        transcript = read(data, row["file"])
        found = [
            {speaker.name, *speaker.aliases}
            for speaker in transcript.speakers
            if speaker.role == "respondent"
        ]
        matched += all(names & {*expected} for names in found) and set().union(*found) >= {
            *expected
        }
        assert all(re.search(r"\d", exchange.location) for exchange in transcript.exchanges)
        assert read(data, row["file"], respondents=expected).exchanges
    assert matched >= len(listed) - 1


def test_an_interview_taped_earlier_is_read():
    assert (
        pairs(read(f"NORA: Watch this.\n(BEGIN VIDEOTAPE)\n{OPENING * 2}(END VIDEOTAPE)"))
        == PAIRS * 2
    )


def test_cross_examination_and_a_withdrawn_question():
    lines = ["Q. You were there.", "A. I was.", "Q. Whose boat was it?", "MS. LOWE: Do not answer."]
    transcript = read("\n".join([*lines, "Q. Will you take that advice?", "A. Yes."]))
    assert pairs(transcript) == [
        ("You were there.", "I was."),
        ("Will you take that advice?", "Yes."),
    ]
    assert reasons(transcript)["Whose boat was it?"] == "no reply followed"


def test_an_opening_statement_is_no_answer_to_a_members_speech():
    speeches = [
        "Ms. Lowe. Fares are high. How long can you keep this up?",
        "The Chairman. Thank you. Mr. Reed, you are recognized for five minutes.",
        f"Mr. Reed. {LONG}",
    ]
    assert pairs(read("\n    ".join(speeches) + HEARING)) == pairs(read(HEARING))
