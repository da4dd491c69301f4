"""Invented benchmark rows, config files, and a mock's reply to any method's request."""

import json
import re

import yaml

from straightanswer.core.exchange import Exchange, Item
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.core.verdict import Verdict
from straightanswer.store.results import save_results
from straightanswer.store.runs import finish_run, start_run

TAXONOMY = Taxonomy.default()


def rows(count, split="dev"):
    """Rows with QEvasion's columns, whose gold goes through the labels in turn."""
    made = []
    for index in range(count):
        label = TAXONOMY.labels[index % len(TAXONOMY.labels)]
        gold = ["evasion_label"] if split == "train" else ["annotator1", "annotator2", "annotator3"]
        made.append(
            {
                "index": index,
                "url": f"https://example.org/{split}/{index // 2}",
                "interview_question": f"Q. The {split} ferry is late. Will pier {index} reopen?",
                "interview_answer": f"Well, um, pier {index} matters to the {split} crew.",
                "question": f"Will pier {index} reopen?",
                "inaudible": index % 2 == 1,
                "clarity_label": TAXONOMY.parents[label],
            }
            | dict.fromkeys(gold, label)
        )
    return made


def table(path, made):
    path.write_text("".join(json.dumps(row) + "\n" for row in made))
    return path


def config(path, keys):
    path.write_text(yaml.safe_dump(keys, sort_keys=False))
    return path


def model_at(server):
    return {"provider": "local", "name": "mock", "base-url": server.url}


def any_method(asked):
    """Give the first label on offer, in the format that is asked for."""
    prompt = asked.system + asked.user
    if '"paraphrases"' in prompt:
        wordings = [f"In wording {n}: {asked.user[-80:]}" for n in range(5)]
        return json.dumps({"paraphrases": wordings})
    if "<label>" in prompt:
        label = "OTHER" if re.search(r"\bOTHER\b", asked.system) else TAXONOMY.labels[0]
        return f"<analysis>So.</analysis><confidence>High</confidence><label>{label}</label>"
    label = TAXONOMY.labels[0] if TAXONOMY.labels[0] in prompt else TAXONOMY.clarity_labels[0]
    reading = {"name": label, "explanation": "It says so.", "confidence": 0.9}
    return json.dumps({"guesses": [reading]} if '"guesses"' in prompt else reading)


def stored_run(store, labels, made=None, taxonomy=TAXONOMY, status="done", inputs=(), **names):
    """Store a run that gave these labels to the rows; None stands for a failed row."""
    strategy = {"type": "single", "model": {"provider": "local", "name": "mock"}}
    run_id = start_run(
        store,
        method="single",
        taxonomy=taxonomy,
        inputs=inputs,
        settings={"strategy": strategy},
        **names,
    )
    items, verdicts = [], []
    for row, label in zip(made or rows(len(labels)), labels, strict=True):
        columns = dict(row)
        texts = [
            columns.pop(name) for name in ("interview_question", "interview_answer", "question")
        ]
        items.append(Item(Exchange.of(*texts, interview=row["url"]), columns))
        clarity, evasion = taxonomy.levels(label) if label else (None, None)
        verdicts.append(
            Verdict(clarity=clarity, evasion=evasion) if label else Verdict.failed("no")
        )
    save_results(store, run_id, 0, items, verdicts)
    finish_run(store, run_id, status)
    return run_id
