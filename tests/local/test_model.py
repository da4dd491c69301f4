import shutil
import subprocess
import sys

import pytest

from straightanswer.core.errors import InputError
from straightanswer.core.exchange import Exchange
from straightanswer.local import layout
from straightanswer.local.model import LocalModel

EXCHANGES = [
    Exchange.of("Will the pool reopen in May?", "Yes, it reopens on the third of May."),
    Exchange.of("What did the auditor tell you?", "I'm not going to comment on private talks."),
    Exchange.of("How many trees were felled?", "Good morning. I don't know the number."),
    Exchange.of("Did you read the report?", "Sorry, which report?"),
]


@pytest.fixture(scope="module")
def model():
    return LocalModel.load()


def test_plain_cases_get_their_labels_and_quotes(model):
    verdicts = model.label(EXCHANGES)
    labels = ["Explicit", "Declining to answer", "Claims ignorance", "Clarification"]
    assert [verdict.evasion for verdict in verdicts] == labels
    assert EXCHANGES[2].answer[slice(*verdicts[2].evidence)] == "I don't know the number."
    for verdict in verdicts:
        assert sum(verdict.probabilities.values()) == pytest.approx(1, abs=1e-4)
        assert verdict.runner_up not in (None, verdict.evasion)


def test_a_verdict_does_not_depend_on_other_rows_or_on_threads(model):
    alone = [LocalModel.load(threads=1).label([exchange])[0] for exchange in EXCHANGES]
    assert LocalModel.load(threads=3).label(EXCHANGES[::-1] * 2) == alone[::-1] * 2
    assert [LocalModel.load(threads=3).label([exchange])[0] for exchange in EXCHANGES] == alone


def test_an_empty_answer_fails_and_no_rows_give_no_verdicts(model):
    assert model.label([Exchange.of("Why?", " \n")])[0].status == "failed"
    assert model.label([]) == []


def test_a_huge_unpunctuated_answer_gets_a_short_quote(model):
    (verdict,) = model.label([Exchange.of("Is it safe?", "we keep going on and on " * 5000)])
    assert verdict.evidence is None or verdict.evidence[1] - verdict.evidence[0] < 600


def test_a_missing_incomplete_or_damaged_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="no such folder"):
        LocalModel.load(tmp_path / "absent")
    with pytest.raises(InputError, match=r"lacks encoder\.onnx"):
        LocalModel.load(tmp_path)
    shutil.copytree(layout.BUNDLED, tmp_path / "copy")
    (tmp_path / "copy" / layout.ENCODER).write_bytes(b"cut short")
    with pytest.raises(InputError, match="damaged"):
        LocalModel.load(tmp_path / "copy")


def test_labelling_imports_no_pytorch_and_turns_telemetry_off(monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    script = (
        "import os, sys; from straightanswer.local.model import *\n"
        "LocalModel.load().label([Exchange.of('Is it?', 'It is.')])\n"
        "print('torch' in sys.modules, os.environ['ORT_DISABLE_TELEMETRY'])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False 1\n"


def test_the_bundled_files_leave_room_in_the_wheel():
    assert sum((layout.BUNDLED / name).stat().st_size for name in layout.FILES) < 45e6
