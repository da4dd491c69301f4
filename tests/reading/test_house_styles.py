"""Invented transcripts in the house styles of broadcasters, banks, parliaments and magazines."""

import io
import re

import docx
import pytest
from support.transcripts import pairs, read, reasons, roles

LONG = "We have looked at that with great care, and the council will decide on it in the spring."
MORE = (
    "Our view has not changed since the last meeting, and the figures that came in this week "
    "bear it out in full."
)
SAFE, PAYS = ("Is it safe?", LONG), ("Who pays?", MORE)


def who(transcript):
    return [(found.asker, found.respondent) for found in transcript.exchanges]


def test_headlines_clips_and_breaks_are_put_to_no_guest():
    transcript = read(
        f"""NORA QUILL, CNN HOST: Will the bridge fall? (BEGIN VIDEO CLIP)
        TOM REED, PRESIDENT: It is fine. (END VIDEO CLIP)
        QUILL: Joining me now is the senator from Ohio. Is it safe?
        SEN. ANN LOWE (D-OH): {LONG}
        CLICK HERE TO GET THE APP
        QUILL: Who pays?
        LOWE: {MORE}
        QUILL: Can the town recover? That is next.
        (COMMERCIAL BREAK)
        LOWE: I want to say one thing about the schools, which have had a hard year.
        Content and Programming Copyright 2031 Harbour News."""
    )
    assert pairs(transcript) == [SAFE, PAYS]
    assert reasons(transcript)["It is fine."] == "played recording"


def test_a_sound_bite_of_the_guest_is_not_their_answer():
    text = f"""QUILL: Is it safe?\nLOWE: {LONG}\nQUILL: Is this you?
        (SOUNDBITE OF ARCHIVED RECORDING)\nLOWE: It will open in June.\nQUILL: Who pays?
        LOWE: {MORE}"""
    assert {found.answer for found in read(text).exchanges} == {LONG, MORE}


def test_a_question_is_handed_on_by_rank_alone():
    text = f"""QUILL: Is it safe?\nSEN. LOWE: {LONG}\nQUILL: Congressman?\nREP. OSEI: {MORE}
        QUILL: Who pays?\nREP. OSEI: {MORE}"""
    assert pairs(read(text)) == [("Is it safe?", f"{LONG} {MORE}"), PAYS]


def test_an_oral_historys_tapes_are_not_clips():
    text = f"""[Begin Tape 1, Side A]\nQUILL: Is it safe?\nREED: {LONG}\n[End Tape 1, Side A]
        QUILL: Who pays?\nREED: {MORE}\n[End of Interview]\nAn index of names follows."""
    assert pairs(read(text)) == [SAFE, PAYS]


def test_an_earnings_call_takes_roles_from_its_roster():
    lines = [
        *("Company Participants", "Ida Marsh - President", "Paul Renn - Treasurer"),
        *("Conference Call Participants", "Ben Osei - Northgate"),
        *("Operator", "Good day.", "Ida Marsh", f"{LONG} Why does that matter?", "Paul Renn", MORE),
        *("Operator", "[Operator Instructions] Go ahead.", "Ben Osei", "Is it safe?"),
        *("Ida Marsh", LONG, "Operator", "Next question.", "Unidentified Analyst"),
        *("Just on fuel and the trend there.", "Paul Renn", MORE, "Definitions", "Small print."),
    ]
    transcript = read("\n".join(lines))
    assert pairs(transcript) == [SAFE, ("Just on fuel and the trend there.", MORE)]
    assert who(transcript) == [("Ben Osei", "Ida Marsh"), ("Unidentified Analyst", "Paul Renn")]


def test_a_handover_between_executives_is_no_question():
    transcript = read(
        f"""Paul Renn: {MORE} Operator, can we open the line?
        Operator: Our first question comes from Ben Osei.\nBen Osei: Is it safe?
        Ida Marsh: Paul, do you want to take that?\nPaul Renn: {LONG}
        Ben Osei: Who pays?\nIda Marsh: {MORE}"""
    )
    assert who(transcript) == [("Ben Osei", "Paul Renn"), ("Ben Osei", "Ida Marsh")]


MAGAZINE = [
    "Why does he stay? I met him in May.",
    "**Is it safe?**",
    LONG,
    f"**Who pays?** {MORE}",
    "**More from us**",
    "A letter from the coast.",
]


def as_word(paragraphs):
    document, file = docx.Document(), io.BytesIO()
    for text in paragraphs:
        paragraph = document.add_paragraph()
        for number, part in enumerate(text.split("**")):
            paragraph.add_run(part).bold = bool(number % 2)
    document.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.md", "\n\n".join(MAGAZINE)),
        ("a.html", re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", "<p>" + "</p>\n<p>".join(MAGAZINE))),
        ("a.docx", as_word(MAGAZINE)),
    ],
    ids=["markdown", "html", "word"],
)
def test_questions_marked_only_by_bold_type(name, data):
    transcript = read(data, name)
    assert pairs(transcript) == [SAFE, PAYS]
    assert "bold type" in transcript.notes[0]


def test_bold_subheadings_do_not_override_labels():
    text = f"## Who is he?\n\n## Why now?\n\nANN: Is it safe?\n\nBEN: {LONG}\n\n"
    text += f"ANN: Who pays?\n\nBEN: {MORE}"
    assert pairs(read(text, "a.md")) == [SAFE, PAYS]


def test_a_caption_mark_with_no_name_is_never_the_last_speaker():
    cues = [">> Nora: Is it", f"safe? >> Tom: {LONG}", ">> Who pays?", f">> {MORE}"]
    text = "".join(
        f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{cue}\n\n" for n, cue in enumerate(cues, 1)
    )
    transcript = read(text, "a.srt")
    assert pairs(transcript) == [SAFE, PAYS]
    assert who(transcript) == [("Nora", "Tom"), ("Question", "Answer")]


@pytest.mark.parametrize(
    ("first", "second", "people"),
    [
        ("Tom Reed", "TR", 1),
        ("TOM REED, PRIME MINISTER", "PRIME MINISTER", 1),
        ("GEN. REED", "MAJ. GEN. REED", 1),
        ("Spokesman", "Deputy Spokesman", 2),
        ("Marsh", "de Renn", 2),
    ],
)
def test_labels_of_one_person_and_of_two(first, second, people):
    transcript = read(
        f"Question: Is it safe?\n{first}: {LONG}\nQuestion: Who pays?\n{second}: {MORE}"
    )
    assert pairs(transcript) == [SAFE, PAYS]
    assert len({found.respondent for found in transcript.exchanges}) == people


def test_a_minister_is_not_the_prime_minister():
    text = f"""JOURNALIST: Is it safe?\nPRIME MINISTER: {LONG}
        JOURNALIST: Minister, who pays?\nMEI TAN: {MORE}\nPRIME MINISTER: {LONG}"""
    assert read(text).exchanges[1].respondent == "MEI TAN"


def test_calls_from_the_lectern_are_not_part_of_an_answer():
    transcript = read(
        f"""Q: Is it safe?\nMR. REED: {LONG} OK, let me go to the phones. Mei Tan, Harbour Press?
        Q: Will you resign?\nMS. LOWE: One at a time.\nQ: Who pays?\nMS. LOWE: {MORE}
        MR. REED: Ben."""
    )
    assert pairs(transcript) == [SAFE, PAYS]


def test_a_witness_who_says_only_yes_is_a_respondent():
    transcript = read(
        f"""    Senator Lowe. General Reed, is it safe?\n    General Reed. Yes, Senator.
    Senator Lowe. Who pays?\n    Secretary Wu. {MORE}\n    [The information follows:]
    The Navy has since sent a report.\n    Senator Lowe. Is it late?\n    General Reed. No."""
    )
    assert pairs(transcript) == [
        ("General Reed, is it safe?", "Yes, Senator."),
        PAYS,
        ("Is it late?", "No."),
    ]


def test_a_select_committees_numbered_questions():
    transcript = read(
        f"""Witnesses: Tom Reed.\nQ1 Chair: Is it safe?\nTom Reed: {LONG}
        Q2 Lord Cole of Ellery: The plan is far too dear.\nTom Reed: {MORE}"""
    )
    assert pairs(transcript) == [SAFE, ("The plan is far too dear.", MORE)]
    assert roles(transcript)["Lord Cole of Ellery"] == "asker"


def test_hansard_as_text_loses_its_columns_and_references():
    text = f"""1. Ann Lowe (Ellery) (Lab): Is it safe? [900123]
        The Secretary of State for Transport (Tom Reed): {LONG}\n11 May 2031 : Column 612
        Ann Lowe: Who pays?\nTom Reed: {MORE}\nSeveral hon. Members rose—"""
    transcript = read(text)
    assert pairs(transcript) == [SAFE, PAYS]
    assert not any(found.interrupted for found in transcript.exchanges)


def test_a_question_split_by_a_murmur_in_a_teams_export():
    turns = ["Is it safe?", LONG, "OK. And who", "Yeah.", "pays for it?", MORE]
    text = "".join(
        f"0:0:{n}.0 --> 0:0:{n}.9\n{('Nora Quill', 'Tom Reed')[n % 2]}\n{said}\n"
        for n, said in enumerate(turns)
    )
    transcript = read(as_word(text.splitlines()), "call.docx")
    assert pairs(transcript) == [SAFE, ("And who pays for it?", MORE)]
    assert transcript.exchanges[1].location == "00:00:02"
