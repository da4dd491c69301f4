"""Invented labelled rows whose answers give their label away, for scripted models to read."""

import json
import re

from straightanswer.core.taxonomy import Taxonomy

LABELS = Taxonomy.default().labels
WORDS = ("apple", "birch", "cedar", "daisy", "elder", "fern", "grape", "hazel", "iris")


def coded_rows(count, first=0):
    return [
        {
            "index": number,
            "interview": f"interview {number // 5}",
            "question": f"What will the council do about ward {number}, and when will it start?",
            "answer": f"The word for ward {number} is {WORDS[number % 9]}. That is where we stand.",
            "evasion_label": LABELS[number % 9],
        }
        for number in range(first, first + count)
    ]


def truth(text):
    """The label of the last coded answer in a request."""
    return LABELS[int(re.findall(r"word for ward (\d+)", text)[-1]) % 9]


def written(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def read(path):
    return [json.loads(line) for line in path.read_text().splitlines()]
