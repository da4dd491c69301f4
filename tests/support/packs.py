"""Invented rows, and a script that answers packed requests about them."""

import re

ITEM = re.compile(r"^([a-z]+\d+) (.*)$", re.MULTILINE)
CODES = ("Explicit", "Dodging", "General")


def rows(count, start=0):
    return [
        {
            "question": f"Will pier {number} open in the spring?",
            "answer": f"We have looked at it. Pier {number} matters to all of us.",
            "url": f"talk-{number % 10}",
            "evasion_label": CODES[number % 3],
        }
        for number in range(start, start + count)
    ]


def lines_for(asked):
    """Give each item its row's gold label, which follows from the pier's number."""
    return [
        f"{name} s2 {CODES[int(re.search(r'[0-9]+', question)[0]) % 3]}90 Implicit10"
        for name, question in ITEM.findall(asked.user)
    ]


def answer_pack(asked):
    return "\n".join(lines_for(asked))


def pack_sizes(server):
    return [len(ITEM.findall(asked.user)) for asked in server.requests]
