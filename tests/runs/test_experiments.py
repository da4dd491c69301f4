import json
from pathlib import Path

import jsonschema
import pytest
import yaml
from support.cli import exit_status
from support.experiments import rows, table

from straightanswer.api.run import config_schema
from straightanswer.api.runs import list_runs
from straightanswer.reading import hub
from straightanswer.reading.sources import Source
from straightanswer.runs.config import load_configs

ROOT = Path(__file__).parents[2]
CONFIGS = sorted(ROOT.glob("experiments/*-paper/*.yaml"))
SCHEMA = json.loads((ROOT / "experiments" / "run.schema.json").read_text())


@pytest.fixture
def invented_benchmark(tmp_path, monkeypatch):
    files = {
        f"{hub.PREFIX}{split}": table(tmp_path / f"{split}.jsonl", rows(count, split))
        for split, count in (("dev", 2), ("train", 18))
    }
    monkeypatch.setattr(hub, "benchmark_sources", lambda name: [Source.of(files[name])])


@pytest.mark.parametrize("path", CONFIGS, ids=lambda path: path.stem)
def test_every_run_of_an_experiment_is_scored(path, invented_benchmark, server, monkeypatch):
    for provider in ("OPENAI", "ANTHROPIC", "TOGETHER", "DEEPSEEK"):
        monkeypatch.setenv(f"{provider}_API_KEY", "not-a-key")
    # Anthropic has no embeddings, and the local model in their place would be a download.
    embedder = {"provider": "openai", "name": "embedder", "base-url": server.url}
    flags = ["--set", f"rag.embedding-model={json.dumps(embedder)}"] * ("rag" in path.stem)
    assert exit_status("run", path, "--base-url", server.url, *flags) == 0
    outcomes = [(run.status, run.items, run.failed) for run in list_runs()]
    assert outcomes == [("done", 2, 0)] * len(load_configs(path))


def test_the_docs_map_every_experiment():
    page = (ROOT / "docs" / "papers.md").read_text()
    assert CONFIGS and [path.name for path in CONFIGS if path.name not in page] == []


def test_the_published_schema_is_current():
    """To renew it: straightanswer run --schema > experiments/run.schema.json"""
    assert json.loads(config_schema()) == SCHEMA


def test_the_schema_accepts_the_experiments_and_refuses_a_typo():
    validator = jsonschema.Draft202012Validator(SCHEMA)
    for path in CONFIGS:
        validator.validate(yaml.safe_load(path.read_text()))
    assert not validator.is_valid({"strategy": {"type": "staged", "anchor": 2}})


def test_the_schema_accepts_the_second_papers_configs(shared):
    paths = sorted((shared / "paper-configs").glob("run-*.yaml"))
    validator = jsonschema.Draft202012Validator(SCHEMA)
    assert [validator.is_valid(yaml.safe_load(path.read_text())) for path in paths] == [True] * 3
