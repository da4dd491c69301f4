"""An invented interview, to be written out in any house style."""

from straightanswer.reading.transcript import read_transcript

HOST, GUEST = "Nora Quill", "Tomas Brandt"
TALK = [
    (HOST, "Good morning, and thank you for coming in."),
    (GUEST, "Thank you for having me."),
    (HOST, "The bridge has been shut since March. Will it reopen this year?"),
    (GUEST, "It reopens on the ninth of October, with both lanes and the footpath back in use."),
    (HOST, "How much has the repair cost?"),
    (GUEST, "We inherited a very difficult budget from the last council, as everybody knows."),
    (HOST, "Right."),
    (GUEST, "And we have had to make some hard choices about the harbour ever since."),
    (HOST, "Tell me when the work on the sea wall starts."),
    (GUEST, "That is a matter for the engineers, and I would not want to guess at their plans."),
]
PAIRS = [
    ("Will it reopen this year?", TALK[3][1]),
    (TALK[4][1], f"{TALK[5][1]} {TALK[7][1]}"),
    (TALK[8][1], TALK[9][1]),
]


def read(text, name="talk.txt", **options):
    return read_transcript(text if isinstance(text, bytes) else text.encode(), name, **options)


def written(template, host=HOST, guest=GUEST):
    """Write each turn with a template of `name`, `text`, `n` and `s` (seconds)."""
    names = {HOST: host, GUEST: guest}
    return "".join(
        template.format(name=names[who], text=text, n=n + 1, s=f"{5 * n:02}")
        for n, (who, text) in enumerate(TALK)
    )


def pairs(transcript):
    return [(exchange.sub_question, exchange.answer) for exchange in transcript.exchanges]


def roles(transcript):
    return {speaker.name: speaker.role for speaker in transcript.speakers}


def reasons(transcript):
    return {entry.text: entry.reason for entry in transcript.left_out}
