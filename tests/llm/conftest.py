import pytest
from support.asking import echo
from support.mock_server import MockServer

from straightanswer.llm import dispatch
from straightanswer.store.database import Store


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "store.sqlite") as opened:
        yield opened


@pytest.fixture
def server():
    with MockServer(echo) as running:
        yield running


@pytest.fixture
def keys(monkeypatch):
    for provider in ("openai", "anthropic", "together", "deepseek"):
        monkeypatch.setenv(f"{provider.upper()}_API_KEY", f"secret-of-{provider}")


@pytest.fixture(autouse=True)
def short_backoff(monkeypatch):
    monkeypatch.setattr(dispatch, "FIRST_DELAY", 0.002)
