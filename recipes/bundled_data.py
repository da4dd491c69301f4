"""Write the tables from which the bundled model is trained, calibrated and scored.

    python recipes/bundled_data.py DATA OUT

DATA holds open-corpus/ and qevasion/, as docs/model-card.md describes them.
"""

import gzip
import json
import sys
import zlib
from pathlib import Path

# Its transcripts are public records, but the collection they came from forbids commercial use.
NOT_FOR_TRAINING = "federal-reserve-press-conferences"
RESTATED = Path(__file__).with_name("restated.jsonl.gz")


def read(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")


def is_held_out(row):
    return row["source"] == NOT_FOR_TRAINING or zlib.crc32(row["document"].encode()) % 100 < 4


def with_evidence(data, split):
    """People's labels, with the deciding sentence that a model recorded, to score quotes by."""
    recorded = {
        row["index"]: row["evidence"] for row in read(data / f"{split}-model-labelled.jsonl")
    }
    rows = read(data / f"{split}.jsonl")
    return [trimmed(row | {"evidence": recorded.get(row["index"])}) for row in rows]


def trimmed(row):
    """Move the evidence to where it stands once the answer is trimmed, as readers trim it."""
    answer, span = row["interview_answer"], row["evidence"]
    margin = len(answer) - len(answer.lstrip())
    return row | {"evidence": span and [max(0, span[0] - margin), span[1] - margin]}


def restated(turns):
    """Our model-labelled sub-questions. Each names its turn by the corpus's `index`.

    The file holds no corpus text: words taken from the turn are a start and an end character.
    """
    by_index = {turn["index"]: turn for turn in turns}
    for row in read(RESTATED):
        turn = by_index[row["index"]]
        pieces = (
            piece if isinstance(piece, str) else turn["interview_question"][slice(*piece)]
            for piece in row["question"]
        )
        yield turn | row | {"question": " ".join(pieces), "is_question": True}


def main(data, out):
    out.mkdir(parents=True, exist_ok=True)
    labelled = read(data / "open-corpus/model-labelled.jsonl.gz")
    unlabelled = read(data / "open-corpus/unlabelled.jsonl.gz")
    corpus = [
        trimmed(row) | {"interview": row["document"], "collection": row["source"]}
        for row in (*labelled, *restated(labelled + unlabelled))
        if row["is_question"]
    ]
    write(out / "corpus.jsonl", [row for row in corpus if not is_held_out(row)])
    write(out / "held-out.jsonl", filter(is_held_out, corpus))
    write(out / "qevasion-train.jsonl", with_evidence(data / "qevasion", "train"))
    write(out / "qevasion-dev.jsonl", with_evidence(data / "qevasion", "dev"))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
