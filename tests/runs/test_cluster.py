import json
import os
import shutil
import signal

import pytest
from support.cli import SAMPLE
from support.packs import rows

import straightanswer as sa
from straightanswer.local.layout import BUNDLED

pytest.importorskip("distributed")
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def cluster():
    from straightanswer.runs.cluster import local_cluster

    with local_cluster(workers=2) as started:
        yield started


@pytest.fixture
def archive(tmp_path):
    folder = tmp_path / "archive"
    folder.mkdir()
    shutil.copy(SAMPLE, folder)
    (folder / "empty.txt").touch()
    for number in range(4):
        lines = map(json.dumps, rows(100, start=100 * number))
        (folder / f"{number}.jsonl").write_text("\n".join(lines))
    return folder


def test_a_local_cluster_listens_on_loopback_only(cluster):
    import psutil

    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    sockets = [each for process in family for each in process.net_connections()]
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}


def test_a_model_folder_is_copied_to_the_workers(cluster, tmp_path):
    options = {"model": shutil.copytree(BUNDLED, tmp_path / "model"), "store": False}
    spread = sa.label(SAMPLE, scheduler=cluster.scheduler_address, **options)
    assert list(spread) == list(sa.label(SAMPLE, **options))


def test_the_results_are_those_of_one_machine_even_when_a_worker_is_killed(cluster, archive):
    here = sa.Labelling(archive, store=False)
    there = sa.Labelling(archive, store=False, scheduler=cluster.scheduler_address, chunk_items=16)
    results = iter(there)
    first = next(results)
    os.kill(cluster.workers[0].pid, signal.SIGKILL)
    assert [first, *results] == list(here)
    assert list(map(str, there.problems)) == list(map(str, here.problems)) != []
