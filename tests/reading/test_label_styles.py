import textwrap

import pytest
from support.transcripts import GUEST, HOST, PAIRS, TALK, pairs, read, reasons, roles, written

CAPITALS = ("NORA QUILL", "MAYOR BRANDT")
STYLES = [
    ("{name}: {text}\n", HOST, GUEST),
    ("{name}: {text}\r\n\r\n", *CAPITALS),
    ("{name}:{text}\n", *CAPITALS),
    ("{name} : {text}\n", HOST, GUEST),
    ("{name}:\n{text}\n\n", HOST, GUEST),
    ("{name}. {text}\n", *CAPITALS),
    ("    {name}. {text}\n", "Senator Quill", "Mr. Brandt"),
    ("{name}. {text}\n", "Q", "The President"),
    ("{name}. {text}\n", "Q", "A"),
    ("{name}: {text}\n", "Q", "A"),
    ("{name}: {text}\n", "Question", "Answer"),
    ("{name}   {text}\n", "Q", "A"),
    ("{name}{n}. {text}\n", "Q", "A"),
    ("{name}: {text}\n", "I", "R"),
    ("{name}: {text}\n", "A", "B"),
    ("{name}: {text}\n", "NQ", "TB"),
    ("{name}: {text}\n", "nora", "tomas"),
    ("{name}: {text}\n", "Interviewer", "Participant 4"),
    ("{name}: {text}\n", "Quill, Nora", "Brandt, Tomas"),
    ("{name}: {text}\n", "Zoë O’Neill", "Émile de la Peña"),
    ("{name}\t{text}\n", HOST, GUEST),
    ("{name} - {text}\n", HOST, GUEST),
    ("[{name}] {text}\n", HOST, GUEST),
    ("[{name}]: {text}\n", "SPEAKER_00", "SPEAKER_01"),
    (">> {name}: {text}\n", *CAPITALS),
    ("[00:00:{s}] {name}: {text}\n", HOST, GUEST),
    ("00:00:{s} {name}\n{text}\n", "Speaker 1", "Speaker 2"),
    ("{name} (00:{s}):\n{text}\n\n", HOST, GUEST),
    ("{name}: (00:{s})\n{text}\n\n", HOST, GUEST),
    ("{name} [00:00:{s}] {text}\n", HOST, GUEST),
    ("{name}  0:{s}  \n{text}\n\n", HOST, GUEST),
    ("[{name}] 10:00:{s}\n{text}\n\n", HOST, GUEST),
    ("{name}\n00:00:{s}\n{text}\n\n", HOST, GUEST),
    ("0:0:{n}.0 --> 0:0:{n}.5\n{name}\n{text}\n", HOST, GUEST),
    ("{name}\n\n{text}\n\n", HOST, GUEST),
    ("{name}\n{text}\n", *CAPITALS),
    ("{name} -- Harbour Radio\n{text}\n", HOST, GUEST),
    ("{name}: {text} ", *CAPITALS),
    ("{name}: {text} ", HOST, GUEST),
    ("{name}. {text},", "Q", "THE PRESIDENT"),
]


@pytest.mark.parametrize(("template", "host", "guest"), STYLES)
def test_every_style_gives_the_same_exchanges(template, host, guest):
    transcript = read(written(template, host, guest).rstrip(","))
    assert pairs(transcript) == PAIRS
    assert roles(transcript) == {host: "asker", guest: "respondent"}
    assert all(exchange.location for exchange in transcript.exchanges)


@pytest.mark.parametrize("width", [30, 45, 72])
@pytest.mark.parametrize("template", ["{name}: {text}\n", "{name}. {text}\n"])
def test_wrapping_changes_nothing(template, width):
    lines = written(template, *CAPITALS).splitlines()
    assert pairs(read("\n".join(textwrap.fill(line, width) for line in lines))) == PAIRS


@pytest.mark.parametrize(
    "template",
    [
        "**{name}:** {text}\n\n",
        "**{name}**: {text}\n\n",
        "### {name}\n{text}\n\n",
        "- _{name}_: {text}\n",
        "| {name} | {text} |\n",
    ],
)
def test_markdown_marks_are_not_text(template):
    transcript = read(f"---\ntitle: Bridges\ndate: 2031-03-09\n---\n{written(template)}", "talk.md")
    assert pairs(transcript) == PAIRS
    assert transcript.exchanges[0].date == "2031-03-09"


@pytest.mark.parametrize(
    "template", ["Q: {}\nA: {}", "Nora: {}\nTomas: {}", "Q  {}\nMR. BRANDT: {}", "Q. {}\nA. {}"]
)
def test_one_question_is_enough(template):
    assert pairs(read(template.format("Is it shut?", "Yes."))) == [("Is it shut?", "Yes.")]


def test_cover_lines_and_headings_are_not_speech():
    body = written("{name}: {text}\n").replace(f"{HOST}: How", f"THE COST\n{HOST}: How")
    transcript = read(
        f"Interviewer: {HOST}\nNarrator: {GUEST}\nDate: 9 March 2031\n\n{body}END\nShare this."
    )
    assert pairs(transcript) == PAIRS
    assert set(roles(transcript)) == {HOST, GUEST}
    assert (transcript.exchanges[1].section, transcript.exchanges[1].date) == (
        "THE COST",
        "2031-03-09",
    )
    assert reasons(transcript)["Share this."] == "after the end"


@pytest.mark.parametrize(
    "line",
    [
        "Our policy is this: we wait.",
        "First: We wait.",
        "Note: It is shut.",
        "Mr. Quill, we wait.",
        "A Harbour Trust report says so.",
        "10:30 is the time.",
    ],
)
def test_a_sentence_that_looks_like_a_label_stays_in_the_answer(line):
    transcript = read(written("{name}: {text}\n", "Q", "MS. BRANDT") + line)
    assert transcript.exchanges[-1].answer == f"{TALK[-1][1]} {line}"


def test_drifting_names_are_one_speaker():
    text = written("{name}: {text}\n", "QUILL", "BRANDT")
    text = text.replace("QUILL:", "NORA QUILL, HARBOUR TV HOST:", 1)
    text = text.replace("BRANDT:", "MAYOR TOMAS BRANDT (I-PORT ELLERY):", 1)
    transcript = read(text)
    assert pairs(transcript) == PAIRS
    assert roles(transcript) == {"NORA QUILL": "asker", "MAYOR TOMAS BRANDT": "respondent"}


@pytest.mark.parametrize(
    ("host", "guest"),
    [
        ("Mr. Brandt", "Ms. Brandt"),
        ("Senator Brandt", "Mr. Brandt"),
        ("Nora Brandt", "Tomas Brandt"),
        ("Sam (Radio)", "Sam (Council)"),
        ("Speaker 1", "Speaker 11"),
    ],
)
def test_namesakes_stay_apart(host, guest):
    assert roles(read(written("{name}: {text}\n", host, guest))) == {
        host: "asker",
        guest: "respondent",
    }


CALL = [
    (
        "Operator",
        "",
        "Welcome to the Ellery Ferries call. I will now turn the call over to Ida Marsh.",
    ),
    (
        "Ida Marsh",
        "Chief Executive Officer",
        "Thank you. We carried more passengers than ever this quarter.",
    ),
    ("Operator", "", "Our first question comes from Ben Osei with Northgate. Please go ahead."),
    (
        "Ben Osei",
        "Northgate Securities",
        "Thanks. Ida, will fares rise? And Paul, what is the fuel bill?",
    ),
    (
        "Ida Marsh",
        "Chief Executive Officer",
        "Fares will rise by two percent in the spring, and not before.",
    ),
    ("Paul Renn", "Chief Financial Officer", "We do not give that figure."),
    ("Operator", "", "The next question comes from Mei Tan with Harbour. Please go ahead."),
    ("Mei Tan", "Harbour Capital", "Hi. I was wondering if you could talk about the new route."),
    (
        "Paul Renn",
        "Chief Financial Officer",
        "It opened in May, and it has paid its way from the first week.",
    ),
    (
        "Operator",
        "",
        "This concludes the questions. I will turn the call back for closing remarks.",
    ),
    (
        "Ida Marsh",
        "Chief Executive Officer",
        "We had a fine quarter, and we look forward to the next one.",
    ),
]


@pytest.mark.parametrize(
    "template",
    [
        "{name}\n\n{text}\n\n",
        "{name} -- {job}\n\n{text}\n\n",
        "{name}\n{job}\n{text}\n",
        "{name}\n--\n{job}\n{text}\n",
        "------\n{name},  Ellery Inc. - {job}   [4]\n------\n {text}\n",
        "{name} ({job}): {text}\n",
        "{name}, {job}: {text}\n",
        "{name} - {job}: {text}\n",
    ],
)
def test_earnings_calls_of_several_publishers(template):
    header = (
        "Ellery Ferries Q2 Earnings Call\nCompany Participants\nIda Marsh - CEO\nPaul Renn - CFO\n"
        "Conference Call Participants\nBen Osei - Northgate\nMei Tan - Harbour\n\n"
    )
    plain = "{name}: {text}\n" if ":" in template else "{name}\n{text}\n\n"
    body = "".join(
        (template if job else plain).format(name=name, job=job, text=text)
        for name, job, text in CALL
    )
    exchanges = read(header + body).exchanges
    assert [(found.asker, found.respondent, found.answer) for found in exchanges] == [
        ("Ben Osei", "Ida Marsh", f"{CALL[4][2]} {CALL[5][2]}"),
        ("Ben Osei", "Paul Renn", f"{CALL[4][2]} {CALL[5][2]}"),
        ("Mei Tan", "Paul Renn", CALL[8][2]),
    ]


@pytest.mark.parametrize(
    ("first", "later", "name"),
    [
        ("SEC. BRANDT", "SECRETARY BRANDT", "SECRETARY BRANDT"),
        ("MR. BRANDY", "MR. BRANDT", "MR. BRANDT"),
        ("Chairman Brandt", "Mr. Brandt", "Chairman Brandt"),
        ("The Minister for Harbours (Tomas Brandt)", GUEST, GUEST),
    ],
)
def test_a_label_that_changes_is_still_one_respondent(first, later, name):
    text = written("{name}: {text}\n", HOST, later) * 2
    assert roles(read(text.replace(later, first, 1))) == {HOST: "asker", name: "respondent"}


def test_numbered_questions_of_a_select_committee():
    transcript = read(written("{name}: {text}\n").replace(HOST, f"Q12 {HOST}"))
    assert (pairs(transcript), transcript.exchanges[0].asker) == (PAIRS, HOST)
