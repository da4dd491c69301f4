import io
import json
import textwrap
import zipfile

import docx
import pytest
from fpdf import FPDF
from support.transcripts import GUEST, PAIRS, TALK, pairs, read, reasons, roles, written

from straightanswer.core.errors import InputError
from straightanswer.reading import formats
from straightanswer.reading.transcript import drop_superseded, turns_from_speech_json


def pdf_of(pages, password=None):
    pdf = FPDF()
    pdf.set_font("Courier", size=9)
    if password:
        pdf.set_encryption(owner_password=password, user_password=password)
    for lines in pages:
        pdf.add_page()
        for number, line in enumerate(lines):
            pdf.text(10, 15 + 6 * number, line)
    return bytes(pdf.output())


def saved(document):
    stream = io.BytesIO()
    document.save(stream)
    return stream.getvalue()


def wrapped_pages(text, width, lines_per_page):
    lines = [part for line in text.splitlines() for part in textwrap.wrap(line, width)]
    return [lines[at : at + lines_per_page] for at in range(0, len(lines), lines_per_page)]


def test_pdf_running_headers_stay_out_of_answers():
    pages = wrapped_pages(written("{name}. {text}\n", "NORA QUILL", "MAYOR BRANDT"), 45, 5)
    pages = [
        ["March 9, 2031 Town Hall Briefing", *page, f"{n} of 5"] for n, page in enumerate(pages, 1)
    ]
    transcript = read(pdf_of(pages), "talk.pdf")
    assert pairs(transcript) == PAIRS
    assert (transcript.exchanges[0].location, transcript.exchanges[0].date) == (
        "page 1",
        "2031-03-09",
    )


@pytest.mark.parametrize("as_pdf", [True, False])
@pytest.mark.parametrize("template", ["{name}   {text}\n", "{name}.  {text}\n"])
def test_depositions_lose_their_margins(template, as_pdf):
    text = written(template, "Q", "A").replace(
        "cost?\n", "cost?\nMR. OSEI: Objection. Calls for speculation.\n"
    )
    pages = [
        [
            f"Page {40 + n}",
            *(f"{at:2}  {line:44} 10:{n:02}" for at, line in enumerate(page, 1)),
            "Acme Reporting",
        ]
        for n, page in enumerate(wrapped_pages(f"BY MS. QUILL:\n{text}", 44, 7))
    ]
    if as_pdf:
        transcript = read(pdf_of(pages), "talk.pdf")
        assert transcript.exchanges[0].location == "page 1 (printed 40), line 6"
    else:
        transcript = read("\n\f".join("\n".join(page) for page in pages))
    assert pairs(transcript) == PAIRS
    assert transcript.exchanges[0].asker == "MS. QUILL"


@pytest.mark.parametrize("in_table", [False, True])
def test_word_paragraphs_and_tables(in_table):
    document = docx.Document()
    table = document.add_table(0, 2)
    for who, text in TALK:
        if in_table:
            left, right = table.add_row().cells
            left.text, right.text = who, text
        else:
            paragraph = document.add_paragraph()
            paragraph.add_run(f"{who}:\t").bold = True
            paragraph.add_run(text)
    assert pairs(read(saved(document), "talk.docx")) == PAIRS


@pytest.mark.parametrize(
    "template",
    [
        "<p><b>{name}:</b>&nbsp;{text}</p>\n",
        "{name}: {text}<br>",
        "<tr><td>{name}</td><td>{text}</td></tr>",
    ],
)
def test_html_page_without_its_clutter(template):
    page = (
        "<html><head><script>var a = 'Ad: buy?'</script></head><body><nav>Menu: Home</nav>"
        f"<div class='has-sidebar'><table>{written(template)}</table></div>"
        "<div class='share-tools'>Liked this?</div><footer>About us.</footer></body></html>"
    )
    transcript = read(page, "talk.html")
    assert pairs(transcript) == PAIRS
    assert reasons(transcript)["Liked this?"] == "page clutter"
    assert len({exchange.location for exchange in transcript.exchanges}) == 3


@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("teams.vtt", "a1-b2/{n}-0\n00:00:{s}.000 --> 00:00:{s}.900\n<v {name}>{text}</v>\n\n"),
        ("zoom.vtt", "{n}\r\n00:00:{s}.000 --> 00:00:{s}.900\r\n{name}: {text}\r\n\r\n"),
        ("spaces.vtt", "00:{s}.000\xa0-->\xa0 00:{s}.900\n<v\xa0{name}>\x1b[1m{text}\x1b[0m\n\n"),
        ("short.vtt", "{s}.480 --> 1:03.100\n<v.loud {name}>{text}\n\nNOTE not speech\n\n"),
        ("talk.srt", "{n}\n00:00:{s},000 --> 00:00:{s},900\n<i>{name}:</i>\n{text}\n\n"),
        ("stdin", "{n}\n00:00:{s},000 --> 00:00:{s},900\n- [{name}] {text}\n"),
    ],
)
def test_captions_give_times(name, template):
    transcript = read(("WEBVTT\n\n" if name.endswith("vtt") else "") + written(template), name)
    assert pairs(transcript) == PAIRS
    second = transcript.exchanges[1]
    assert (second.location, second.respondent) == ("00:00:20", GUEST)
    assert [(part.location, part.after_gap) for part in second.passages] == [
        ("00:00:25", False),
        ("00:00:35", True),
    ]


def vendor_results():
    turns = [(int(who == GUEST), text, 10 * n) for n, (who, text) in enumerate(TALK)]
    words = [
        (who, word, start + at / 4)
        for who, text, start in turns
        for at, word in enumerate(text.split())
    ]
    deepgram = [
        {"word": word.lower(), "punctuated_word": word, "start": start, "speaker": who}
        for who, word, start in words
    ]

    def rev_elements(text, start):
        for word in text.split():
            yield {"type": "text", "value": word.rstrip(".,?"), "ts": start}
            yield {"type": "punct", "value": word[len(word.rstrip(".,?")) :] + " "}

    return {
        "whisperx": {
            "segments": [
                {"start": start, "text": f" {text}", "speaker": f"SPEAKER_0{who}"}
                for who, text, start in turns
            ]
        },
        "assemblyai": {
            "text": "…",
            "utterances": [
                {"start": 1000 * start, "text": text, "speaker": "AB"[who]}
                for who, text, start in turns
            ],
        },
        "deepgram": {"results": {"channels": [{"alternatives": [{"words": deepgram}]}]}},
        "rev": {
            "monologues": [
                {"speaker": who, "elements": list(rev_elements(text, start))}
                for who, text, start in turns
            ]
        },
        "words": [
            {"text": word, "start": start, "speaker": f"S{who}"} for who, word, start in words
        ],
    }


@pytest.mark.parametrize("vendor", vendor_results())
def test_speech_to_text_results(vendor):
    transcript = read(json.dumps(vendor_results()[vendor]), "talk.json")
    assert pairs(transcript) == PAIRS
    assert transcript.exchanges[1].location == "00:00:40"


@pytest.mark.parametrize(
    "value",
    [None, [], {"results": 3}, [{"question": "Why?", "answer": "No."}], {"segments": [1, {}]}],
)
def test_other_json_is_not_speech(value):
    assert turns_from_speech_json(value) is None


@pytest.mark.parametrize(
    "body",
    [
        "<content><![CDATA[" + written("<p>{name}:</p>\n<p>{text}</p>\n") + "]]></content>",
        "<text>" + written("{name}: {text}\n") + "</text>",
        written("<turn speaker='{name}'>{text}</turn>\n"),
    ],
)
def test_text_wrapped_in_xml(body):
    assert (
        pairs(read(f"<?xml version='1.0'?><record><id>7</id>{body}</record>", "talk.xml")) == PAIRS
    )


def speech(name, text, more=""):
    facts = f'id="debate/2031-03-09a.1" speakername="{name}" person_id="p/{name[:3]}" {more}'
    return f"<speech {facts}><p>{text}</p></speech>\n"


SITTING = (
    "<publicwhip><oral-heading>Oral Answers</oral-heading><major-heading>TRANSPORT</major-heading>"
    "<minor-heading>Ferries</minor-heading>"
    + speech("Ann Lowe", "What steps he is taking to cut fares.", 'oral-qnum="1"')
    + speech("Ben Osei", "What steps he is taking to cut Fares.", 'oral-qnum="2"')
    + speech(
        "Tom Reed",
        "We froze fares in the spring, and they will stay frozen for the rest of the year.",
    )
    + speech("Ben Osei", "Will the Minister visit my harbour?")
    + speech(
        "Kay Holt", "Order. The Minister must be heard, and I mean to see that he is heard in full."
    )
    + speech("Tom Reed", "My diary is very full.")
    + "<major-heading>HARBOURS BILL</major-heading>"
    + speech(
        "Mei Tan", "I beg to move, That the Bill be read a second time. It will mend our quays."
    )
    + speech("Tom Reed", "Does the hon. Lady know what it will cost?")
    + speech(
        "Mei Tan",
        "It will cost far less than letting the quays fall into the sea, as he well knows.",
    )
    + "</publicwhip>"
)


def test_a_sitting_day_gives_its_question_sessions():
    transcript = read(SITTING, "day.xml")
    first, second = transcript.exchanges
    assert (first.asker, first.asker_id, first.respondent_id) == ("Ann Lowe", "p/Ann", "p/Tom")
    assert (first.date, first.section) == ("2031-03-09", "TRANSPORT: Ferries")
    assert (second.respondent, second.answer) == ("Tom Reed", "My diary is very full.")
    assert roles(transcript)["Kay Holt"] == "chair"
    assert "debate" in reasons(transcript)["Does the hon. Lady know what it will cost?"]


def test_debates_are_read_on_request_with_their_own_roles():
    last = read(SITTING, "day.xml", debates=True).exchanges[-1]
    assert (last.asker, last.respondent) == ("Tom Reed", "Mei Tan")


def test_canadian_hansard():
    def said(label, text):
        return (
            f"<Intervention><PersonSpeaking><Affiliation "
            f'DbId="{len(label)}">{label}</Affiliation>: '
            f"</PersonSpeaking><Content><ParaText>{text}</ParaText></Content></Intervention>\n"
        )

    day = (
        '<Hansard><ExtractedItem Name="Date">Monday, March 10, 2031</ExtractedItem>'
        "<OrderOfBusinessTitle>Statements by Members</OrderOfBusinessTitle>"
        + said("Ms. Ann Lowe (Ellery, Ind.)", "Mr. Speaker, who does not love a ferry?")
        + "<OrderOfBusinessTitle>Oral Questions</OrderOfBusinessTitle>"
        "<SubjectOfBusinessTitle>Ferries</SubjectOfBusinessTitle>"
        + said("Ms. Ann Lowe", "Mr. Speaker, when will fares fall?")
        + said("Hon. Tom Reed (Minister of Transport, Ind.)", "Mr. Speaker, we have—")
        + said("Some hon. members", "Oh, oh!")
        + said("The Speaker", "Order. The hon. minister.")
        + said("Hon. Tom Reed", "Mr. Speaker, we have a plan. Where is theirs?")
        + said("Mr. Ben Osei (Northgate, Ind.)", "Mr. Speaker, the quays are falling down.")
        + said("Hon. Mei Tan (Minister of Works, Ind.)", "Mr. Speaker, no.")
        + "</Hansard>"
    )
    first, second = read(day, "HAN001-E.XML").exchanges
    assert (first.respondent, first.date, first.section) == (
        "Hon. Tom Reed",
        "2031-03-10",
        "Oral Questions: Ferries",
    )
    assert first.answer.endswith("Where is theirs?") and first.respondent_id
    assert not first.interrupted
    assert (second.asker, second.respondent) == ("Mr. Ben Osei", "Hon. Mei Tan")


def test_a_folder_counts_each_sitting_once(tmp_path):
    texts = {
        "debates2031-03-09a.xml": "old",
        "debates2031-03-09b.xml": "new",
        "talk (1).txt": "same",
        "talk.txt": "same",
        "z.txt": "else",
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    kept, notes = drop_superseded([tmp_path / name for name in texts])
    assert [path.name for path in kept] == ["debates2031-03-09b.xml", "talk.txt", "z.txt"]
    assert len(notes) == 2


ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
BAD_FILES = {
    "empty.txt": (b" \n", "empty"),
    "prose.txt": (b"It rained. Why did it rain?\nNobody knows.", "no speakers"),
    "plain.vtt": (
        b"WEBVTT\n\n00:01.000 --> 00:02.000\nIs it shut?\n\n00:02.000 --> 00:03.000\nYes.",
        "no speakers",
    ),
    "plain.json": (b'{"segments": [{"start": 1, "text": "Is it shut?"}]}', "no speakers"),
    "speech.txt": (b"ANN: It rained.\nBEN: It did.\nANN: It stopped.\nBEN: Good.", "no question"),
    "scan.pdf": (pdf_of([[]]), "OCR"),
    "locked.pdf": (pdf_of([["Q. Why?"]], password="secret"), "encrypted"),
    "torn.pdf": (b"%PDF-1.7 and nothing more", "damaged"),
    "torn.docx": (saved(docx.Document())[:3000], "damaged"),
    "talk.mp3": (b"\xff\xfb\x90", "Transcribe"),
    "sound": (b"RIFF\0\0\0\0WAVEfmt ", "Transcribe"),
    "old.doc": (b"\xd0\xcf\x11\xe0", "docx"),
    "torn.xml": (b"<a><b></a>", "damaged"),
    "swollen.xml": (f'<!DOCTYPE a [<!ENTITY e0 "words">{ENTITIES}]><a>&e9;</a>'.encode(), "limit"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_bad_files_are_refused_with_their_cause(name):
    data, cause = BAD_FILES[name]
    with pytest.raises(InputError, match=f"^{name}: .*{cause}"):
        read(data, name)


def test_xml_cannot_pull_in_another_file(tmp_path):
    (tmp_path / "private").write_text(written("{name}: {text}\n"))
    with pytest.raises(InputError):
        read(f'<!DOCTYPE a [<!ENTITY e SYSTEM "{tmp_path}/private">]><a>&e;</a>', "talk.xml")


def test_a_document_that_unpacks_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(formats.word, "MAX_UNPACKED_BYTES", 2**20)
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", " " * 2**21)
    with pytest.raises(InputError, match="unpacks"):
        read(stream.getvalue(), "talk.docx")
