import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.mock_server import MockServer
from support.packs import answer_pack, rows

from straightanswer.api.label import label
from straightanswer.core.errors import InputError
from straightanswer.store.database import Store
from straightanswer.store.results import stored_results
from straightanswer.store.runs import delete_runs, find_run, list_runs


def test_a_run_reads_back_as_it_was_given():
    results = label(rows(3))
    with Store.open() as store:
        assert stat.S_IMODE(store.path.stat().st_mode) == 0o600
        assert list(stored_results(store, find_run(store, "last"))) == list(results)


def test_no_store_keeps_nothing(private_home):
    label(rows(1), store=False)
    assert list(private_home.iterdir()) == []


def test_deleting_a_run_removes_its_text_from_the_disk_and_spares_other_runs(private_home):
    with MockServer(answer_pack) as server:
        options = {"model": "local:mock", "base_url": server.url, "method": "packed"}
        label(rows(1, start=7001), **options)
        label(rows(1, start=8002), **options)
        with Store.open() as store:
            delete_runs(store, [1])
            on_disk = b"".join(path.read_bytes() for path in private_home.iterdir())
        label(rows(1, start=8002), **options)
    assert (b"ier 7001" in on_disk, b"ier 8002" in on_disk, server.calls) == (False, True, 2)


def test_many_can_create_and_share_one_store():
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: Store.open().close(), range(8)))
    with Store.open() as store:
        assert list_runs(store) == []


@pytest.mark.parametrize(
    ("statement", "message"),
    [("PRAGMA user_version = 99", "Upgrade"), ("PRAGMA application_id = 1", "another program")],
)
def test_a_newer_or_foreign_file_is_left_alone(tmp_path, statement, message):
    path = tmp_path / "store.sqlite"
    Store(path).close()
    sqlite3.connect(path).execute(statement).connection.close()
    with pytest.raises(InputError, match=message):
        Store(path)
