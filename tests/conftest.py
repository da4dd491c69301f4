import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """Keep every test away from the user's own store and keys."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("STRAIGHTANSWER_HOME", str(home))
    for name in [name for name in os.environ if name.endswith("_API_KEY")]:
        monkeypatch.delenv(name)
    return home


@pytest.fixture(scope="session")
def shared():
    """The folder of benchmark data and real transcripts, which the project cannot ship."""
    folder = Path(os.environ.get("STRAIGHTANSWER_SHARED", Path(__file__).parents[2] / "shared"))
    if not (folder / "data").is_dir():
        pytest.skip("the benchmark data and real transcripts are not here")
    return folder


@pytest.fixture(scope="session")
def taxonomy():
    from straightanswer.core.taxonomy import Taxonomy

    return Taxonomy.default()
