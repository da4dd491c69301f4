import re
import shutil
from pathlib import Path

import pytest
from neo4j import GraphDatabase
from support.bolt_server import PASSWORD, USER, bolt_server
from support.cli import exit_status
from support.experiments import TAXONOMY, config, model_at, rows, stored_run, table

from straightanswer.api.export import export_neo4j
from straightanswer.api.run import run
from straightanswer.api.runs import list_runs
from straightanswer.core.errors import InputError
from straightanswer.reading.inputs import read_items
from straightanswer.runs.selection import Selection
from straightanswer.store.rounds import Round, save_round
from straightanswer.store.runs import finish_run, start_run

pytestmark = pytest.mark.slow
TEST_ITEMS = "MATCH (n:QA) WHERE n.test = true RETURN n"


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with bolt_server(tmp_path_factory.mktemp("graph")) as address:
        yield address


@pytest.fixture
def ask(url, monkeypatch):
    """Empty the graph, name it in the environment, and return a function that queries it."""
    for name, value in {"URI": url, "USERNAME": USER, "PASSWORD": PASSWORD}.items():
        monkeypatch.setenv(f"NEO4J_{name}", value)
    with GraphDatabase.driver(url, auth=(USER, PASSWORD)) as driver:
        driver.execute_query("MATCH (n) DETACH DELETE n")
        yield lambda query: [tuple(record) for record in driver.execute_query(query).records]


def census(ask):
    nodes = ask("MATCH (n) RETURN labels(n)[0], count(n)")
    return dict(nodes + ask("MATCH ()-[r]->() RETURN type(r), count(r)"))


def test_a_loaded_data_set_comes_back_as_it_was_read(ask, tmp_path):
    tricky = {"interview_answer": "'}) DETACH DELETE n //", "key": "k", "a`b": 1, "test": "own"}
    made = [*rows(12), rows(1)[0] | {"index": 12}, rows(1)[0] | {"index": 13} | tricky]
    path = table(tmp_path / "dev.jsonl", made)
    for _ in range(2):
        assert exit_status("export", "neo4j", "--data", path, "--split", "test") == 0
    export_neo4j(data=table(tmp_path / "train.jsonl", rows(5, "train")), split="train")
    assert list(Selection(query=TEST_ITEMS).items()) == list(read_items(path))
    assert len(list(Selection().example_pool())) == 5
    backwards = Selection(query=f"{TEST_ITEMS} ORDER BY n.index DESC", limit=2)
    assert [item.columns["index"] for item in backwards.items()] == [13, 12]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("MATCH (n:QA) SET n.test = false RETURN n", "only read"),
        ("MATCH (n:QA) DETACH DELETE n", "only read"),
        ("MATCH (n:QA) RETURN n.index", "must return QA nodes"),
        ("MATCH (n:QA RETURN n", "Syntax error"),
        ("MATCH (n:QA) WHERE n.train = true RETURN n", "found no items"),
    ],
)
def test_a_wrong_query_is_refused_and_changes_nothing(ask, dev, query, cause):
    export_neo4j(data=dev, split="test")
    with pytest.raises(InputError, match=cause):
        list(Selection(query=query).items())
    assert len(ask(TEST_ITEMS)) == 3


def test_the_second_papers_configs_run_unchanged(ask, shared, tmp_path, dev, server, monkeypatch):
    for folder in ("configs", "assets/prompts", "assets/taxonomy"):
        (tmp_path / folder).mkdir(parents=True)
    theirs = shared / "paper-configs"
    shutil.copy(theirs / "evasion-techniques.yaml", tmp_path / "assets/taxonomy")
    paths = [shutil.copy(path, tmp_path / "configs") for path in sorted(theirs.glob("run-*.yaml"))]
    prompts = {"few-shot": "", "few-shot-rag": "{examples}", "judgement": "{classification_result}"}
    for name, own in prompts.items():
        text = f"{{taxonomy}}\n{{response_format}}\n{own}\n{{context}}\n{{question}}"
        config(tmp_path / f"assets/prompts/{name}.yaml", {"prompt": text})
    for provider in ("OPENAI", "TOGETHER"):
        monkeypatch.setenv(f"{provider}_API_KEY", "not-a-key")
    export_neo4j(data=dev, split="test")
    export_neo4j(data=table(tmp_path / "train.jsonl", rows(18, "train")), split="train")

    assert exit_status("run", *paths, "--base-url", server.url) == 0
    assert [(one.items, one.failed) for one in list_runs()] == [(3, 0)] * 3
    assert sum("train crew" in asked.system + asked.user for asked in server.requests) == 6
    export_neo4j()
    counts = census(ask)
    assert (counts["QA"], counts["HAS_CLASSIFICATION"], counts["HAS_EVALUATION"]) == (21, 9, 3)
    assert (counts["HAS_JUDGEMENT_MODEL"], counts["RagProperties"]) == (1, 1)


def test_the_documented_queries_find_something(ask, tmp_path, server):
    matrix = {"strategy": ["single", "pag", "staged"]}
    path = config(tmp_path / "c.yaml", {"model": model_at(server), "matrix": matrix})
    run(path, data=table(tmp_path / "dev.jsonl", rows(4)))
    server.script = lambda asked: f"<label>{TAXONOMY.labels[1]}</label>"
    run(path, data=tmp_path / "dev.jsonl", settings={"strategy": "cot"})
    export_neo4j()
    page = (Path(__file__).parents[2] / "docs" / "graph.md").read_text()
    queries = re.findall(r"```cypher\n(.*?)```", page, re.DOTALL)
    assert queries and [query for query in queries if not ask(query)] == []
    assert census(ask)["PARAPHRASED_BY"] == 12


def test_a_changed_run_leaves_nothing_stale(ask, store):
    first, second = TAXONOMY.labels[:2]
    stored_run(store, [first, None], name="resumed")
    export_neo4j()
    stored_run(store, [second, second], name="resumed")
    export_neo4j()
    assert ask("MATCH (r:ClassificationResult)-[:BELONGS_TO]->(c) RETURN c.name") == [(second,)] * 2
    assert census(ask)["ClassificationResult"] == 2
    assert ask("MATCH (e:Evaluation) RETURN e.evasionAccuracy") == [(0.5,)]


def test_repair_rounds_reach_the_graph(ask, store):
    settings = {"model": {"provider": "local", "name": "mock"}, "n": 20}
    run_id = start_run(store, method="repair", taxonomy=TAXONOMY, inputs=[], settings=settings)
    one = Round(
        number=1, initial_prompt="a", revised_prompt="b", scores={"macro_f1": 0.5}, kept=True
    )
    save_round(store, run_id, one)
    finish_run(store, run_id, "done")
    export_neo4j()
    assert ask(
        "MATCH (m)<-[:HAS_CLASSIFICATION_MODEL]-(p:PromptEnhancingProperties)-[:HAS_ITERATION]->(i)"
        " RETURN m.name, p.n, i.iterationNumber, i.revisedPrompt, i.macroF1, i.kept"
    ) == [("mock", 20, 1, "b", 0.5, True)]


def test_the_password_reaches_no_store_message_or_node(
    ask, url, tmp_path, dev, server, private_home, monkeypatch, capsys
):
    monkeypatch.setenv("NEO4J_PASSWORD", "a-wrong-password")
    assert exit_status("export", "neo4j", "--data", dev, "--split", "test") == 2
    credentials = {"neo4j-url": url, "neo4j-user": USER, "neo4j-password": PASSWORD}
    file = config(tmp_path / "neo4j.yaml", credentials)
    export_neo4j(data=dev, split="test", credentials=file)
    keys = {"query": TEST_ITEMS, "neo4j-credentials": credentials, "model": model_at(server)}
    assert exit_status("run", config(tmp_path / "c.yaml", keys | {"strategy": "single"})) == 0
    assert exit_status("export", "neo4j", "--credentials", file) == 0
    stored = b"".join(path.read_bytes() for path in private_home.iterdir())
    everything = f"{capsys.readouterr()} {stored} {ask('MATCH (n) RETURN n')}"
    assert PASSWORD not in everything and "a-wrong-password" not in everything


def test_exporting_ten_thousand_results_twice_leaves_the_same_counts(ask, store):
    stored_run(store, [TAXONOMY.labels[number % 7] for number in range(10_000)])
    export_neo4j()
    once = census(ask)
    export_neo4j()
    assert census(ask) == once
    assert once["QA"] == once["ClassificationResult"] == once["BELONGS_TO"] == 10_000
