from pathlib import Path

import pytest
from support.cli import exit_status
from support.coded_rows import coded_rows, written

from straightanswer.learning.chat.recipe import ChatRecipe

FOLDER = Path(__file__).parents[2] / "experiments" / "learning"


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.yaml")), ids=lambda path: path.name)
def test_every_config_is_sound(path, tmp_path):
    if path.name.startswith("repair"):
        data = written(tmp_path / "rows.jsonl", coded_rows(300))
        assert exit_status("repair", path, "--data", data, "-o", tmp_path / "out", "--check") == 0
    else:
        assert ChatRecipe.load(path).epochs


def test_the_papers_training_settings_are_the_defaults():
    paper = ChatRecipe.load(FOLDER / "qwen2.5-7b.yaml")
    assert paper.model_dump() == ChatRecipe(precision="fp16").model_dump()
