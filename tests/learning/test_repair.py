import csv
import json
import re
import shutil

import pytest
import yaml
from support.cli import exit_status
from support.coded_rows import LABELS, coded_rows, truth, written
from support.mock_server import MockServer, answer_batch_files

from straightanswer.api.repair import repair
from straightanswer.core.errors import InputError
from straightanswer.learning.repair.config import load_repair_config
from straightanswer.learning.repair.guards import flaw_of
from straightanswer.methods.packing.codes import Codes
from straightanswer.store.database import Store
from straightanswer.store.rounds import rounds_of

HELPS, HARMS = "Heed the tree.", "Ignore the tree."


def adding(line):
    return lambda prompt: f"{line}\n{prompt}"


def dropping(text):
    return lambda prompt: prompt.replace(text, "")


class Model:
    """Knows four labels, eight with the helpful line, and none with the harmful one."""

    def __init__(self, *edits):
        self.edits = list(edits)
        self.diagnosed = []

    def label(self, prompt, item):
        known = 0 if HARMS in prompt else 8 if HELPS in prompt else 4
        position = LABELS.index(truth(item))
        return LABELS[position if position < known else (position + 1) % 9]

    def __call__(self, asked):
        text = f"{asked.system}\n\n{asked.user}"
        if "The reviewer's findings" in text:
            prompt = re.search(r'The template:\n"""\n(.*?)\n"""', text, re.DOTALL)[1]
            return json.dumps({"revised_prompt": self.edits.pop(0)(prompt), "patch_notes": ["Why"]})
        if "The mistakes:" in text:
            self.diagnosed.append(text)
            return json.dumps({"failure_modes": [{"name": "tree blindness"}]})
        label = self.label(text, asked.user)
        if "<label>" in text:
            return f"<confidence>High</confidence><label>{label}</label>"
        return json.dumps({"name": label})


@pytest.fixture
def config(tmp_path):
    def write(url=None, **keys):
        written(tmp_path / "train.jsonl", coded_rows(120))
        written(tmp_path / "held.jsonl", coded_rows(45, first=200))
        model = {"provider": "local", "name": "mock"} | ({"base-url": url} if url else {})
        usual = {"data": "train.jsonl", "validation": "held.jsonl", "output": "out", "n": 15}
        (path := tmp_path / "repair.yaml").write_text(
            yaml.safe_dump(usual | {"model": model, "iterations": 1} | keys)
        )
        return path

    return write


def outcomes(done):
    return [str(attempt.outcome) for attempt in done.rounds[1:]]


def test_keeps_a_helpful_patch_and_no_other_then_stops_on_the_plateau(config):
    model = Model(adding(HELPS), adding(HARMS), dropping("{context}"), adding("Be fair."))
    with MockServer(model) as server:
        path = config(server.url, iterations=8, **{"output-prompt": "best.yaml"})
        done = repair(path)
        calls = server.calls
        assert repair(path).prompt == done.prompt
        assert server.calls == calls

    assert outcomes(done) == ["kept", "dropped early", "refused", "no better"]
    assert done.prompt.startswith(HELPS)
    assert "{context}" in done.rounds[3].why
    assert sum(HARMS in asked.system for asked in server.requests if "ward 2" in asked.user) == 20
    trained = [case.exchange.id for attempt in done.rounds for case in attempt.cases]
    assert len(set(trained)) == 60
    assert not any(re.search(r"ward 2\d\d", text) for text in model.diagnosed)
    assert "- Explicit: The speaker" in model.diagnosed[0]

    assert (done.folder / "prompt.txt").read_text() == done.prompt
    assert yaml.safe_load(path.with_name("best.yaml").read_text()) == {"prompt": done.prompt}
    assert f"+{HELPS}" in (done.folder / "round-01.diff").read_text()
    assert "tree blindness" in (done.folder / "round-01.md").read_text()
    assert (done.folder / "rounds.png").stat().st_size
    by_label = csv.DictReader((done.folder / "labels.csv").read_text("utf-8-sig").splitlines())
    recalls = [float(row["recall"]) for row in by_label if row["label"] == LABELS[5]]
    assert recalls == [0, 1, 1]
    with Store.open(None) as store:
        stored = rounds_of(store, done.run_id)
    assert [each.kept for each in stored] == [True, True, False, False, False]
    assert stored[2].positions == tuple(range(15, 30))


def test_always_accepting_adopts_a_harmful_patch_but_not_an_unsound_one(config):
    with MockServer(Model(adding(HARMS), dropping("{question}"))) as server:
        done = repair(config(server.url, iterations=2, accept="always"))
    assert outcomes(done) == ["kept", "refused"]
    assert HARMS in done.prompt
    assert HARMS not in (done.folder / "best-prompt.txt").read_text()


def test_a_round_takes_three_batches(config, tmp_path):
    model, folder = Model(adding(HELPS), adding(HARMS)), tmp_path / "batch"
    arguments = ("repair", config(iterations=2), "--batch-dir", folder)
    batches = 0
    while (status := exit_status(*arguments)) == 3:
        batches += 1
        assert answer_batch_files(folder, model)
    assert (status, batches) == (0, 7)
    assert (tmp_path / "out" / "prompt.txt").read_text().startswith(HELPS)


def test_a_spent_budget_stops_the_loop_and_a_rerun_pays_only_for_the_rest(config):
    with MockServer(Model(adding(HELPS))) as server:
        path = config(server.url, strategy="cot")
        assert exit_status("repair", path, "--max-tokens-total", 20_000) == 1
        assert 0 < server.calls < 107
        assert outcomes(repair(path)) == ["kept"]
        assert server.calls == 45 + 15 + 2 + 45


def test_repairs_the_packed_prompt(config, taxonomy):
    model, codes = Model(adding(HELPS)), Codes(taxonomy).of

    def packed(asked):
        if "The template:" in asked.user or "The mistakes:" in asked.user:
            return model(asked)
        return "\n".join(
            f"{block.split()[0]} s1 {codes[model.label(asked.system, block)]}100"
            for block in asked.user.split("\n\n")
        )

    with MockServer(packed) as server:
        assert outcomes(repair(config(server.url, strategy="packed"))) == ["kept"]


def test_one_stage_is_shown_only_its_own_mistakes(config, taxonomy):
    model = Model(adding(HELPS))

    def staged(asked):
        is_gate = "OTHER</label>" in asked.system
        # The gate lets everything through, so its labels are wrong whatever the last step says.
        if is_gate:
            return "<confidence>High</confidence><label>OTHER</label>"
        reply = model(asked)
        is_gated = any(f"<label>{label}" in reply for label in taxonomy.gate)
        return f"<label>{LABELS[0]}</label>" if is_gated and reply[0] == "<" else reply

    with MockServer(staged) as server:
        done = repair(config(server.url, strategy="staged", stage="subdivide"))
    assert outcomes(done) == ["kept"]
    assert not set(re.findall("Expected: (.*)", model.diagnosed[0])) & set(taxonomy.gate)


def test_a_dry_run_counts_every_round_and_writes_nothing(config, tmp_path, capsys):
    assert exit_status("repair", config(iterations=5), "--dry-run") == 0
    assert "patch: 5 calls" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"validation": "train.jsonl"}, "overlap in 24 interview"),
        ({"limit": 10}, "Too few examples"),
        ({"data": "odd.jsonl"}, "unknown label 'Evasive'"),
        ({"strategy": "staged"}, "name a stage"),
        ({"strategy": "pag"}, "repair takes one of"),
        ({"iteration": 3}, "Did you mean 'iterations'"),
        ({"classification-prompt": "Judge {context} as {evasion_label}"}, "gold label"),
        ({"enhancement-prompt-patch": "Fix {dump_prompt}"}, "dump_failure_mode_analysis"),
    ],
)
def test_bad_input_is_reported_before_any_call(config, tmp_path, keys, message):
    written(tmp_path / "odd.jsonl", [row | {"evasion_label": "Evasive"} for row in coded_rows(1)])
    with MockServer() as server, pytest.raises(InputError, match=message):
        repair(config(server.url, **keys))
    assert server.calls == 0


def test_a_folder_with_the_users_own_prompt_is_not_written_over(config, tmp_path):
    (tmp_path / "prompt.txt").write_text("Mine.")
    with pytest.raises(InputError, match="would be overwritten"):
        repair(config(), tmp_path)


PROMPT = 'Say Straight or Crooked.\nReply with one JSON object: {"name": "..."}\n\n{context}'


@pytest.mark.parametrize(
    ("old", "new", "flaw"),
    [
        ("{context}", "{{context}}", "drops the placeholder {context}"),
        ("Say", "Read {context}. Say", "adds the placeholder {context}"),
        ("Say", "{answer} Say", "adds the placeholder {answer}"),
        ("Crooked", "Bent", "label 'Crooked'"),
        ('"name"', '"label"', "reply format"),
        ("Say", "Put it in <verdict> tags. Say", "reply format"),
        ("Say", "Respond with a single word. Say", "reply format"),
        ("Say", 'A reply with "maybe": Crooked. Say', None),
    ],
)
def test_what_a_patch_may_change(old, new, flaw):
    found = flaw_of(PROMPT.replace(old, new), PROMPT, ["Straight", "Crooked"])
    assert flaw in found if flaw else found is None


def test_the_second_papers_config_loads(shared, tmp_path):
    (folder := tmp_path / "configs").mkdir()
    path = shutil.copy(shared / "paper-configs" / "prompt-repair.yaml", folder / "repair.yaml")
    files = {
        "taxonomy": {"categories": [{"name": label} for label in LABELS]},
        "classification-prompt": {"prompt": "{context} {question}"},
        "enhancement-prompt-diagnose": {"prompt": "{dump_prompt} {dump_failure_traces}"},
        "enhancement-prompt-patch": {"prompt": "{dump_prompt} {dump_failure_mode_analysis}"},
    }
    for key, content in files.items():
        named = (folder / yaml.safe_load(path.read_text())[key]).resolve()
        named.parent.mkdir(parents=True, exist_ok=True)
        named.write_text(yaml.safe_dump(content))
    loaded = load_repair_config(path)
    assert (loaded.iterations, loaded.n, loaded.method.model.title) == (12, 20, "openai:gpt-5.2")
    data = written(tmp_path / "rows.jsonl", coded_rows(300))
    assert exit_status("repair", path, "--data", data, "--check") == 0
