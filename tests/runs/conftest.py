import os

import pytest
from support.experiments import any_method, rows, table
from support.mock_server import MockServer

from straightanswer.store.database import Store


@pytest.fixture(autouse=True)
def no_graph_of_the_users(monkeypatch):
    for name in [name for name in os.environ if name.startswith("NEO4J_")]:
        monkeypatch.delenv(name)


@pytest.fixture
def server():
    with MockServer(any_method) as running:
        yield running


@pytest.fixture
def dev(tmp_path):
    return table(tmp_path / "dev.jsonl", rows(3))


@pytest.fixture
def store():
    with Store.open() as opened:
        yield opened
