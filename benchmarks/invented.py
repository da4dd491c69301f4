"""Seeded, invented input of any size, in every format that is read."""

import json
import random
import sys
from html import escape
from pathlib import Path

from straightanswer.core.taxonomy import Taxonomy
from straightanswer.report.rows import write_rows

# The mock LLM server and the graph server are the tests' own.
sys.path.append(str(Path(__file__).parents[1] / "tests"))

SUBJECTS = ["the council", "my office", "the harbour board", "our team", "the auditor", "the bank"]
VERBS = ["reviewed", "delayed", "funded", "questioned", "approved", "rebuilt", "measured"]
THINGS = ["the ferry fare", "the east bridge", "the school budget", "the new clinic", "the dam"]
ENDS = ["last spring", "before the vote", "with great care", "at the public meeting", "in full"]
TABLES = ("csv", "tsv", "xlsx", "jsonl", "parquet")


def rows(count, sentences=12, seed=0):
    """Yield distinct labelled rows. Twelve sentences are about a briefing's usual answer."""
    chance, labels = random.Random(seed), Taxonomy.default().labels

    def clause():
        return " ".join(map(chance.choice, (SUBJECTS, VERBS, THINGS, ENDS)))

    for index in range(count):
        said = (f"{clause().capitalize()}, and {clause()}." for _ in range(sentences - 1))
        yield {
            "index": index,
            "interview": f"talk {index // 20}",
            "question": f"Has {clause()} in ward {index}?",
            "answer": " ".join([f"Ward {index} matters to us.", *said]),
            "evasion_label": chance.choice(labels),
        }


def write(path, count, sentences=12):
    """Write `count` exchanges as a table or a transcript, by the path's suffix."""
    kind = path.suffix[1:]
    if kind in TABLES:
        write_rows(rows(count, sentences), path)
        return path
    turns = []
    for row in rows(count, sentences):
        turns += [("NORA QUILL", row["question"]), ("MAYOR BRANDT", row["answer"])]
    TRANSCRIPTS[kind](turns, path)
    return path


def _as_text(form):
    return lambda turns, path: path.write_text(form(turns), encoding="utf-8")


def _cues(turns, comma):
    for number, (speaker, text) in enumerate(turns):
        time = f"{number // 3600:02}:{number // 60 % 60:02}:{number % 60:02}{comma}"
        yield f"{number + 1}\n{time}000 --> {time}900\n{speaker}: {text}\n"


def _speech_json(turns):
    segments = (
        {"speaker": speaker, "text": text, "start": number, "end": number + 0.9}
        for number, (speaker, text) in enumerate(turns)
    )
    return json.dumps({"segments": list(segments)})


def _parliament(turns):
    speeches = (
        f'<speech id="{number}" speakername="{speaker.title()}"><p>{escape(text)}</p></speech>\n'
        for number, (speaker, text) in enumerate(turns)
    )
    heading = "<major-heading>Questions to the Mayor</major-heading>"
    return f"<publicwhip>{heading}{''.join(speeches)}</publicwhip>"


def _word(turns, path):
    import docx

    document = docx.Document()
    for speaker, text in turns:
        document.add_paragraph(f"{speaker}: {text}")
    document.save(path)


def _pdf(turns, path):
    import textwrap

    from fpdf import FPDF

    pdf = FPDF()
    pdf.set_font("Courier", size=9)
    lines = [line for speaker, text in turns for line in textwrap.wrap(f"{speaker}: {text}", 90)]
    for number, line in enumerate(lines):
        if number % 45 == 0:
            pdf.add_page()
        pdf.text(10, 15 + 6 * (number % 45), line)
    pdf.output(path)


TRANSCRIPTS = {
    "txt": _as_text(lambda turns: "".join(f"{who}: {text}\n\n" for who, text in turns)),
    "md": _as_text(lambda turns: "".join(f"**{who}:** {text}\n\n" for who, text in turns)),
    "html": _as_text(
        lambda turns: "".join(f"<p><b>{who}:</b> {text}</p>\n" for who, text in turns)
    ),
    "vtt": _as_text(lambda turns: "\n".join(["WEBVTT\n", *_cues(turns, ".")])),
    "srt": _as_text(lambda turns: "\n".join(_cues(turns, ","))),
    "json": _as_text(_speech_json),
    "xml": _as_text(_parliament),
    "docx": _word,
    "pdf": _pdf,
}
